<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nircheck" tests="3" failures="0" errors="1" time="0.033">
 <testsuite name="run" tests="3" failures="0" errors="1" time="0.033" skipped="0">
  <properties>
   <property name="mesa" value="26.1.6"/>
  </properties>
  <testcase name="generic/kernels/broken.cl" classname="generic" time="0.000">
   <error type="BadInput" message="kernels/broken.cl:1:16: error: expected parameter declarator">BadInput: kernels/broken.cl:1:16: error: expected parameter declarator</error>
  </testcase>
  <testcase name="generic/kernels/k.cl/add" classname="generic" time="0.023"/>
  <testcase name="generic/kernels/k.cl/copy" classname="generic" time="0.010"/>
 </testsuite>
</testsuites>
