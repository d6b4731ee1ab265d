<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nircheck" tests="0" failures="0" errors="0" time="0.000">
 <testsuite name="fuzz" tests="0" failures="0" errors="0" time="0.000" skipped="0">
  <properties>
   <property name="mesa" value="26.1.6"/>
  </properties>
 </testsuite>
</testsuites>
