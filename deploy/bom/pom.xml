<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, or importing it would also pin the versions of this build's test libraries. -->
  <groupId>io.troupe</groupId>
  <artifactId>troupe-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>Matching versions of Troupe's libraries.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.troupe</groupId>
        <artifactId>troupe-datatypes</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.troupe</groupId>
        <artifactId>troupe-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.troupe</groupId>
        <artifactId>troupe-collectives</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.troupe</groupId>
        <artifactId>troupe-rma-actors</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.troupe</groupId>
        <artifactId>troupe-mpi-compat</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.troupe</groupId>
        <artifactId>troupe-runtime-pekko</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.troupe</groupId>
        <artifactId>troupe-collectives-pekko</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.troupe</groupId>
        <artifactId>troupe-rma-actors-pekko</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.troupe</groupId>
        <artifactId>troupe-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
      <!-- It has no code, but "mvn spotless:apply" looks for the plugin in every module. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.5.1</version>
      </plugin>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
