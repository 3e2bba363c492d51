<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.troupe</groupId>
    <artifactId>troupe-pekko</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>troupe-rma-actors-pekko</artifactId>
  <description>troupe-rma-actors, on Pekko.</description>

  <properties>
    <module.name>io.troupe.rma</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.troupe</groupId>
      <artifactId>troupe-collectives-pekko</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
