<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.troupe</groupId>
    <artifactId>troupe-deploy</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>troupe-pekko</artifactId>
  <packaging>pom</packaging>
  <description>Troupe's libraries on Apache Pekko, generated from their sources.</description>

  <modules>
    <module>runtime</module>
    <module>collectives</module>
    <module>rma-actors</module>
  </modules>

  <properties>
    <pekko.version>1.7.0</pekko.version>
    <!-- Pekko's. -->
    <slf4j.version>2.0.17</slf4j.version>
    <generated>${project.build.directory}/generated</generated>
  </properties>

  <build>
    <sourceDirectory>${generated}/java</sourceDirectory>
    <resources>
      <resource>
        <directory>${generated}/resources</directory>
      </resource>
    </resources>
    <pluginManagement>
      <plugins>
        <!-- A module's folder has the name of the one that it is generated from. -->
        <plugin>
          <artifactId>maven-antrun-plugin</artifactId>
          <executions>
            <execution>
              <phase>generate-sources</phase>
              <goals>
                <goal>run</goal>
              </goals>
              <configuration>
                <target>
                  <basename property="module" file="${project.basedir}"/>
                  <ant antfile="${project.basedir}/../rewrite.xml">
                    <property name="from" location="${project.basedir}/../../../${module}/src/main"/>
                    <property name="to" location="${generated}"/>
                  </ant>
                </target>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <!-- The sources have been checked where they are written. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <failOnWarning>false</failOnWarning>
          <proc>none</proc>
          <annotationProcessorPaths combine.self="override"/>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.self="override"/>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compilerArgs combine.self="override"/>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
