<# The running head of a page that is not scanned. #>
#set page(header: running(
  [#<< heading.course >>#h(1fr)#strong(<< banner >>)],
  [#<< heading.title >><% if holder %>#h(1em)#<< holder >><% endif %>],
), header-ascent: 14pt)
