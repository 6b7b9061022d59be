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

  <artifactId>dovetail-integration-tests</artifactId>
  <description>Tests that cross modules and processes.</description>

  <properties>
    <module.name>dev.dovetail.tests.integration</module.name>
    <excludedGroups>cluster</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.dovetail</groupId>
      <artifactId>dovetail-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.dovetail</groupId>
      <artifactId>dovetail-micrometer</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.dovetail</groupId>
      <artifactId>dovetail-opentelemetry</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.dovetail</groupId>
      <artifactId>dovetail-test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-sdk</artifactId>
      <version>${opentelemetry.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-exporter-otlp</artifactId>
      <version>${opentelemetry.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>io.opentelemetry</groupId>
          <artifactId>opentelemetry-exporter-sender-okhttp</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-exporter-sender-jdk</artifactId>
      <version>${opentelemetry.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry.proto</groupId>
      <artifactId>opentelemetry-proto</artifactId>
      <version>1.11.0-alpha</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Adds the tests tagged "cluster", which need root for network namespaces. -->
    <profile>
      <id>cluster</id>
      <properties>
        <excludedGroups/>
      </properties>
    </profile>
  </profiles>
</project>
