<# Shares a paper's exercises among its pages, and each page's spare height among its parts. #>
#let margins = (top: 92pt + 24pt * calc.min(1, 2 * (zoom - 1)), bottom: 52pt)
#let page-height = sheet-size.at(1) - margins.top - margins.bottom - 1pt
#let gutter = 18pt

// A piece is an exercise's statement or a row of parts. Each of its cells is a function of the room
// to work, the width, and whether it is taller than a page. Elastic room may be halved or trebled.
#let statement(body) = (cells: ((..) => body,), room: 0pt, elastic: false, gap: 17 * unit, opens: true)
#let row(room, elastic, ..cells) = (cells: cells.pos(), room: room, elastic: elastic, gap: 12 * unit, opens: false)

#let measured(piece) = {
  let width = if piece.cells.len() == 1 { text-width } else { (text-width - gutter) / 2 }
  let heights = piece.cells.map(cell => measure(cell(0pt, width, false), width: width).height)
  let height = calc.max(..heights) + piece.gap
  let room = calc.max(0pt, calc.min(piece.room, page-height - height))
  (..piece, width: width, heights: heights, height: height, room: room, give: if piece.elastic { room } else { 0pt })
}
#let height-of(pieces, share) = pieces.map(p => p.height + p.room + (share - 1) * p.give).sum(default: 0pt)

// A statement stays with its first part, and the last row with the one before. With `whole`, so do
// all the parts of an exercise. None of this holds for what would then not fit on a page.
#let grouped(pieces, share, whole) = {
  let groups = ()
  for (index, piece) in pieces.enumerate() {
    let tied = index > 0 and not piece.opens and (whole or pieces.at(index - 1).opens)
    if tied and height-of(groups.last() + (piece,), share) <= page-height {
      groups.last().push(piece)
    } else { groups.push((piece,)) }
  }
  if groups.len() > 1 and groups.last().filter(p => not p.opens).len() == 1 {
    let both = groups.at(-2) + groups.last()
    if height-of(both, share) <= page-height { groups = groups.slice(0, -2) + (both,) }
  }
  groups
}
#let paged(pieces, first, share, whole) = {
  let (pages, free) = (((),), first)
  for group in grouped(pieces, share, whole) {
    let height = height-of(group, share)
    if height > free { pages.push(()); free = page-height }
    pages.last() += group
    free -= height
  }
  pages
}
// Room gives way to save a sheet, or a last page that is mostly empty. Exercises are kept whole
// where that costs little.
#let best-pages(pieces, first, before) = {
  let usual = paged(pieces, first, 1, false)
  let spare = calc.odd(before + usual.len()) or height-of(usual.last(), 1) < page-height / 3
  let ways = ((1, true), (0.75, true), (1.5, false), (1, false), (0.75, false), (0.5, false))
  for most in if spare and usual.len() > 1 { (usual.len() - 1, usual.len()) } else { (usual.len(),) } {
    for (share, whole) in ways {
      let pages = paged(pieces, first, share, whole)
      if pages.len() <= most { return pages }
    }
  }
}

#let placed(piece, share) = {
  let (room, tall) = (piece.room + (share - 1) * piece.give, piece.height > page-height)
  let cells = piece.cells.zip(piece.heights).map(
    ((cell, height)) => cell(room + calc.max(..piece.heights) - height, piece.width, tall),
  )
  block(width: 100%, above: piece.gap, below: 0pt, if cells.len() == 1 { cells.first() } else {
    block(breakable: tall, grid(columns: (1fr, 1fr), column-gutter: gutter, ..cells))
  })
}

#let fitted(..pieces) = {
  block(spacing: 0pt, height: 0pt, [#metadata(none)<start>])
  show pagebreak: colbreak()
  // Typst's first pass finds where the heading ends.
  context for start in query(<start>) {
    let (page, y) = start.location().position()
    let (pieces, first) = (pieces.pos().map(measured), margins.top + page-height - y)
    if pieces.any(piece => piece.height > page-height) {
      pieces.map(piece => placed(piece, 1)).join()
    } else {
      best-pages(pieces, first, page - 1).enumerate().map(((index, pieces)) => {
        let spare = (if index == 0 { first } else { page-height }) - height-of(pieces, 1)
        let give = pieces.map(piece => piece.give).sum(default: 0pt)
        let share = if give > 0pt { calc.min(3, 1 + spare / give) } else { 1 }
        pieces.map(piece => placed(piece, share)).join()
      }).join(colbreak())
    }
  }
}
