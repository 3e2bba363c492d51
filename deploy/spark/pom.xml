<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.troupe</groupId>
    <artifactId>troupe-deploy</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>troupe-spark</artifactId>
  <description>The partitions of a Spark RDD as ranks. One jar with its own Scala, for Spark 3.5 and 4.</description>

  <properties>
    <module.name>io.troupe.spark</module.name>
    <relocated>${project.build.directory}/relocated</relocated>
    <!-- Spark's, for the tests. -->
    <slf4j.version>2.0.16</slf4j.version>
    <jackson.version>2.18.6</jackson.version>
  </properties>

  <dependencies>
    <!-- In this jar with all that it needs, so programs do not get it from here. -->
    <dependency>
      <groupId>io.troupe</groupId>
      <artifactId>troupe-rma-actors</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>4.0.5</version>
      <scope>provided</scope>
      <exclusions>
        <!-- 70 MB, for the history server. -->
        <exclusion>
          <groupId>org.rocksdb</groupId>
          <artifactId>rocksdbjni</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Relocation renames Akka's settings in its classes, so the files that define them must follow. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <ant antfile="${project.basedir}/relocate-settings.xml" inheritRefs="true">
                  <property name="to" location="${relocated}"/>
                </ant>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <exclude>org.slf4j:*</exclude>
                  <exclude>org.jspecify:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <includes>
                    <include>**/*.class</include>
                    <include>**/LICENSE-relocated.txt</include>
                    <include>NOTICE</include>
                  </includes>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>io/troupe/spark/ScalaBridge.class</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>akka.</pattern>
                  <shadedPattern>io.troupe.shaded.akka.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>scala.</pattern>
                  <shadedPattern>io.troupe.shaded.scala.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.typesafe.</pattern>
                  <shadedPattern>io.troupe.shaded.typesafe.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.agrona.</pattern>
                  <shadedPattern>io.troupe.shaded.agrona.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.reactivestreams.</pattern>
                  <shadedPattern>io.troupe.shaded.reactivestreams.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.hierynomus.</pattern>
                  <shadedPattern>io.troupe.shaded.hierynomus.</shadedPattern>
                </relocation>
                <!-- So that a job's fat jar need not merge it with any other. -->
                <relocation>
                  <pattern>reference.conf</pattern>
                  <shadedPattern>troupe-reference.conf</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <!-- It speaks to Spark's Scala, so it goes in as it was compiled. -->
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>io/troupe/spark/ScalaBridge.class</resource>
                  <file>${project.build.outputDirectory}/io/troupe/spark/ScalaBridge.class</file>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>troupe-reference.conf</resource>
                  <file>${relocated}/reference.conf</file>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>io/troupe/runtime/node.conf</resource>
                  <file>${relocated}/node.conf</file>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>io/troupe/runtime/standalone.conf</resource>
                  <file>${relocated}/standalone.conf</file>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Automatic-Module-Name>${module.name}</Automatic-Module-Name>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- On the finished jar, beside Spark's libraries and none of the originals. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>jar</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>**/*IT.java</includes>
              <classesDirectory>${project.build.directory}/${project.build.finalName}.jar</classesDirectory>
              <classpathDependencyExcludes>
                <exclude>io.troupe:*</exclude>
                <exclude>com.typesafe*:*</exclude>
                <exclude>com.esotericsoftware:kryo</exclude>
              </classpathDependencyExcludes>
              <argLine>${test.jvm.options} --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED
                --add-opens=java.base/java.lang.invoke=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED</argLine>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
