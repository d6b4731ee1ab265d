<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nircheck" tests="4" failures="1" errors="1" time="0.038">
 <testsuite name="run" tests="4" failures="1" errors="1" time="0.038" skipped="0">
  <properties>
   <property name="mesa" value="26.1.6"/>
  </properties>
  <testcase name="generic/broken.cl" classname="generic" time="0.000">
   <error type="BadInput" message="kernels/broken.cl:1:16: error: expected parameter declarator">BadInput: kernels/broken.cl:1:16: error: expected parameter declarator</error>
  </testcase>
  <testcase name="generic/k.cl/add" classname="generic" time="0.012"/>
  <testcase name="generic/k.cl/bound" classname="generic" time="0.015">
   <failure type="Fail" message="miscompile-nir_opt_uub-imax">Fail: miscompile-nir_opt_uub-imax

miscompile after nir_opt_uub: 0x34000000004 (offset 0 of out) was 0x0000012c (300) before the step and is 0x00000001 (1) after it, in invocation (7, 0, 0)
the runs first part at:
- 32 %7 = imax %5, %6 (0x12c)  // gives 0x12c from 0x1, 0x12c
+ 32 %5 = u2u32 %4  // gives 0x1 from 0x1
on a grid of 8x1x1, with invented inputs:
  out (4 bytes) = 0
  in (1 bytes) = 1
nircheck replay findings/miscompile-nir_opt_uub-imax/repro.nir
</failure>
  </testcase>
  <testcase name="generic/k.cl/copy" classname="generic" time="0.011"/>
 </testsuite>
</testsuites>
