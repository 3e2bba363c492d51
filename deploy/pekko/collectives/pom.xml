<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.troupe</groupId>
    <artifactId>troupe-pekko</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>troupe-collectives-pekko</artifactId>
  <description>troupe-collectives, on Pekko.</description>

  <properties>
    <module.name>io.troupe.collectives</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.troupe</groupId>
      <artifactId>troupe-runtime-pekko</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- This jar uses the relocated copy in the runtime's. -->
    <dependency>
      <groupId>com.esotericsoftware</groupId>
      <artifactId>kryo</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <id>relocate-kryo</id>
            <phase>package</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
