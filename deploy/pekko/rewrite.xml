<?xml version="1.0" encoding="UTF-8"?>
<!-- Copies the sources and resources under ${from} to ${to}, with Pekko's names for Akka's. The rules go by the form of a
     name, and know no file, class or key. Each line keeps its number, so a stack trace fits the original. -->
<project default="rewrite">
  <target name="rewrite">
    <mkdir dir="${to}"/>
    <dependset>
      <srcfileset file="${ant.file}"/>
      <targetfileset dir="${to}"/>
    </dependset>
    <delete>
      <fileset dir="${to}">
        <present present="srconly" targetdir="${from}"/>
      </fileset>
    </delete>
    <copy todir="${to}" encoding="UTF-8" granularity="0">
      <fileset dir="${from}" includes="**/*.java,**/*.conf"/>
      <filterchain>
        <tokenfilter>
          <!-- A class, which has a capital letter after its packages: akka.actor.Address -->
          <replaceregex flags="g" pattern="(?&lt;![\w.])akka(?=(\.[a-z]\w*)*\.[A-Z])" replace="org.apache.pekko"/>
          <!-- The package as one choice in a regular expression: (java|akka|scala) -->
          <replaceregex flags="g" pattern="(?&lt;=[(|])akka(?=\|)|(?&lt;=\|)akka(?=\))" replace="org.apache.pekko"/>
          <!-- A setting, its section or an address: akka.loglevel, -Dakka.loglevel, akka {, akka:// -->
          <replaceregex flags="g" pattern="((?&lt;![\w.])|(?&lt;=-D))akka\b" replace="pekko"/>
          <!-- The word, in messages and Javadoc -->
          <replaceregex flags="g" pattern="\ban Akka\b" replace="a Pekko"/>
          <replaceregex flags="g" pattern="\bAkka\b( 2\.6(\.21)?)?" replace="Pekko"/>
        </tokenfilter>
      </filterchain>
    </copy>
    <copy todir="${to}" granularity="0">
      <fileset dir="${from}" excludes="**/*.java,**/*.conf"/>
    </copy>
  </target>
</project>
