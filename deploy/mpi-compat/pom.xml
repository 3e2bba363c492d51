<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.troupe</groupId>
    <artifactId>troupe-deploy</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>troupe-mpi-compat</artifactId>
  <description>The mpi.* API of Open MPI's Java bindings, on Troupe.</description>

  <properties>
    <module.name>mpi</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.troupe</groupId>
      <artifactId>troupe-rma-actors</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
