nircheck_sources += files(
  'baseline.c',
  'baseline_write.c',
  'finding_folder.c',
  'folder.c',
  'formats/csv.c',
  'formats/html.c',
  'formats/json.c',
  'formats/json_read.c',
  'formats/junit.c',
  'formats/tap.c',
  'known/known_bugs.c',
  'line_coverage.c',
  'merge.c',
  'progress.c',
  'record.c',
  'summary.c',
  'summary_order.c',
  'terminal.c',
  'totals.c',
)

nircheck_sources += custom_target(
  input : 'known/emit_known_bugs.py',
  output : 'known_bug_rows.c',
  depfile : 'known_bug_rows.d',
  command : [
    python, '-B', '@INPUT@', '--mesa-version', fs.read(mesa_root / 'VERSION').strip(),
    '--output', '@OUTPUT@', '--depfile', '@DEPFILE@',
  ],
)

foreach part : ['html', 'css', 'js']
  nircheck_sources += custom_target(
    input : f'formats/page.@part@',
    output : f'page.@part@.h',
    command : [xxd, f'page_@part@'],
  )
endforeach
