<# A student's marks, with the solutions. #>
<% include "style.typ" %>

<% set banner = "Feedback on paper " ~ paper.code %>
<% include "header.typ" %>

// begin shared
#let tones = (right: "#1b6b33", partial: "#805500", wrong: "#b3261e", open: "#1f4e79", neutral: "#565c64")
#let verdict(tone, outcome, score, ..facts) = block(
  width: 100%, stroke: (left: 2pt + rgb(tones.at(tone))), inset: (left: 8pt, y: 3pt), {
    block(sticky: true, width: 100%, below: 0.85em, text(fill: rgb(tones.at(tone)), weight: "bold")[#outcome#h(1fr)#score])
    pad(left: 66pt, facts.pos().map(((name, body)) => [#h(-66pt)#box(width: 66pt, small(name))#body]).join(parbreak()))
  },
)
// A long run without spaces may break anywhere, and so stays on the page. The pattern is slow.
#let typed(words) = if words.split().all(run => run.len() < 40) { words } else {
  words.replace(regex("\\S{40,}"), run => run.text.clusters().join("\u{200b}"))
}
// end shared

#masthead(<< heading.title ~ ": feedback" >>, (<< holder >>, << heading.date >>))
#shaded[#text(size: 14pt, strong(<< standing[0] >>))
<% for remark in standing[1] %>

#<< remark >>
<% endfor %>
]
<% for variant, parts in exercises %>
#exercise(<< variant.number >>, << md(variant.title) >>, none)
<% include "question.typ" %>

<% for item, mark, tone, outcome, score in parts %>
<% include "prompt.typ" %>

#indented(breakable: << item.by_hand or [mark.answer, mark.retyped, mark.message, mark.advice, mark.comment] | join is long >>, verdict(<< tone >>, << outcome >>, << score >>,
<% if mark.answer.strip() %>
  ("Your answer", raw(typed(<< mark.answer >>))),
<% endif %>
<% if mark.retyped is not none %>
  ("Marked as", raw(typed(<< mark.retyped >>))),
<% endif %>
<% if (mark.read_latex or mark.read_as) and not (mark.read_as == mark.answer.strip() and (item.options or mark.read_latex == mark.read_as)) and not item.by_hand %>
  ("Read as", << reading(mark) >>),
<% endif %>
<% if mark.message and mark.message not in (mark.advice, outcome ~ ".") %>
  ("Verdict", typed(<< mark.message >>)),
<% endif %>
<% if mark.advice %>
  ("Advice", << md(mark.advice) >>),
<% endif %>
<% if mark.comment %>
  ("Comment", typed(<< mark.comment >>)),
<% endif %>
<% for step in item.rubric %>
  (<< "Rubric" if loop.first else "" >>, [<% if mark.rubric %>#strong(<< "Met: " if loop.index0 in mark.rubric else "Not met: " >>)<% endif %>#<< md(step.text) >> (#<< (step.share * mark.points) | worth >>)]),
<% endfor %>
))
<% include "solution.typ" %>

<% endfor %>
<% endfor %>
