<?xml version="1.0" encoding="UTF-8"?>
<!-- Writes the libraries' configuration files to ${to}, merged, and with the names that the relocated classes use. -->
<project default="relocate">
  <macrodef name="merge">
    <attribute name="file"/>
    <attribute name="entries"/>
    <sequential>
      <concat destfile="${to}/@{file}" encoding="UTF-8" fixlastline="true">
        <restrict>
          <name regex="@{entries}"/>
          <archives>
            <zips>
              <restrict>
                <type type="file"/>
                <path refid="maven.runtime.classpath"/>
              </restrict>
            </zips>
          </archives>
        </restrict>
        <filterchain>
          <tokenfilter>
            <replaceregex pattern="^include &quot;version&quot;" replace=""/>
            <replaceregex flags="g" pattern="(?&lt;![\w./-])(akka(?=\.| *\{)|scala(?=\.))" replace="io.troupe.shaded.\1"/>
            <replaceregex flags="g" pattern="\bcom\.typesafe\." replace="io.troupe.shaded.typesafe."/>
          </tokenfilter>
        </filterchain>
      </concat>
    </sequential>
  </macrodef>

  <target name="relocate">
    <merge file="reference.conf" entries="^(reference|version)\.conf$"/>
    <merge file="node.conf" entries="^io/troupe/runtime/node\.conf$"/>
    <merge file="standalone.conf" entries="^io/troupe/runtime/standalone\.conf$"/>
  </target>
</project>
