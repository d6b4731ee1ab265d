<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nircheck" tests="1" failures="1" errors="0" time="0.010">
 <testsuite name="run" tests="1" failures="1" errors="0" time="0.010" skipped="0">
  <properties>
   <property name="mesa" value="26.1.6"/>
  </properties>
  <testcase name="generic/kernels/k.cl/bound" classname="generic" time="0.010">
   <failure type="Fail" message="miscompile-nir_opt_uub-imax">Fail: miscompile-nir_opt_uub-imax

miscompile after nir_opt_uub: 0x34000000004 (offset 0 of out) was 0x0000012c (300) before the step and is 0x00000001 (1) after it, in invocation (7, 0, 0)
the runs first part at:
- 32 %7 = imax %5, %6 (0x12c)  // gives 0x12c from 0x1, 0x12c
+ 32 %5 = u2u32 %4  // gives 0x1 from 0x1
on a grid of 8x1x1, with invented inputs:
  out (4 bytes) = 0
  in (1 bytes) = 1
</failure>
  </testcase>
 </testsuite>
</testsuites>
