<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.dovetail</groupId>
    <artifactId>dovetail-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>dovetail-json</artifactId>
  <description>Snapshots and run documents as JSON.</description>

  <properties>
    <module.name>dev.dovetail.json</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.dovetail</groupId>
      <artifactId>dovetail-stats-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.dovetail</groupId>
      <artifactId>dovetail-shuffle-engine</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.dovetail</groupId>
      <artifactId>dovetail-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
