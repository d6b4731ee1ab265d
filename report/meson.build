nircheck_sources += files(
  'baseline.c',
  'baseline_write.c',
  'csv.c',
  'finding_folder.c',
  'folder.c',
  'html.c',
  'json.c',
  'json_read.c',
  'junit.c',
  'merge.c',
  'progress.c',
  'record.c',
  'summary.c',
  'summary_order.c',
  'tap.c',
  'terminal.c',
  'totals.c',
)

foreach part : ['html', 'css', 'js']
  nircheck_sources += custom_target(
    input : f'page.@part@',
    output : f'page.@part@.h',
    command : [xxd, f'page_@part@'],
  )
endforeach
