<# A student's paper. #>
<% include "style.typ" %>

<% include "answering.typ" %>

<% include "fitting.typ" %>

#set text(size: 1em * zoom)
#set page(margin: (x: side, ..margins), header-ascent: 16pt, header: running(text-width - 62pt))
<% include "scanning.typ" %>

#running-words(
  [#<< heading.course >>#h(1fr)Paper #strong(<< paper.code >>)],
  [#<< heading.title >>#h(1em)#<< holder >>],
)
#let details = (<< heading.date >>, << paper.points | worth >>)
#let opening = masthead(<< heading.title >>, details)

<% block front %>
<% if student %>
#if zoom > 1 { opening } else {
  grid(columns: (1fr, auto), gutter: 2em, align: bottom, title(<< heading.title >>), details.filter(each => each != "").join[ · ])
}
#block(above: 1.2em)[Name: #strong(<< name >>)#h(2em, weak: true)#box[ID: #strong(<< student.id >>)]<% if student.section %>#h(2em, weak: true)#box[Section: #strong(<< student.section >>)]<% endif %>]
<% if heading.instructions %>
#block(above: 1em, << md(heading.instructions) >>)
<% endif %>
<% else %>
#grid(columns: if zoom > 1 { 1fr } else { (1fr, auto) }, gutter: 14pt, {
  opening
  blank("Name:", "name", 200pt * calc.min(zoom, 1.7))
  blank("ID:", "id", 200pt * calc.min(zoom, 1.7))
<% if heading.instructions %>
  block(above: 1.4em, << md(heading.instructions) >>)
<% endif %>
}<% if paper.series == "version" and look.id_digits %>, id-grid(<< look.id_digits >>)<% endif %>)
<% endif %>
<% endblock %>

#fitted(
<% for variant in paper.variants %>
statement[
#exercise(<< variant.number >>, << md(variant.title) >>, << variant.points | worth >>)
<% include "question.typ" %>

],
<% for row in rows(variant) %>
row(<< row.lines >> * writing-line, << row.elastic >>,
<% for item in row.items %>
(room, width, tall) => [
<% block part scoped %>
#whole-part(<< item.label >>, room, tall, room => [#small(<< "[" ~ item.points | worth ~ "]" >>) #<< md(item.lead_in) >>
<% if item.options and not row.lines %>
#box(small(<< md(item.on_paper) >>))
<% endif %>

<% if item.options %>
#options(<< item.label >>, (<% for option in item.options %>(<< option.letter >>, << md(option.text) >>),<% endfor %>))
<% if row.lines %>
#small[#<< md(item.on_paper) >> Work below this line.]
<% endif %>
#block(height: room, spacing: 0pt)
<% elif item.table %>
#v(room)
#small(<< md(item.on_paper) >>)
#answer-table(<< item.label >>, << item.table[0] | length >>, <% for cells in item.table %><% for cell in cells %><% if cell.blank %>(<< cell.text >>,)<% else %><< md(cell.text) >><% endif %>, <% endfor %><% endfor %>)
<% elif item.by_hand %>
#answer-box(<< item.label >>, 3 * writing-line + room)
<% else %>
#v(room)
#short-answer(<< item.label >>, << item.kind >>, width - indent, << md(item.on_paper) >>)
<% endif %>
])
<% endblock %>
],
<% endfor %>
),
<% endfor %>
<% endfor %>
)
