<?xml version="1.0" encoding="UTF-8"?>
<corpus version="1">
  <ignore match="drafts"/>
  <files match="*.cl">
    <define name="WIDTH" value="4 + 4"/>
    <include-dir path="include"/>
  </files>
  <files match="fast/*">
    <define name="FAST"/>
    <include path="prelude.h"/>
    <options>-cl-fast-relaxed-math -U WIDTH</options>
  </files>
</corpus>
