# Skins for minebot. To share them, send this file and the pictures that it names.
version: 1
skins:
  learnt:
    rules: classic
    controls:
      first_click: safe
      flag: [right-click]
      restart: []
      dismiss: [escape]
      win_needs_flags: false
      deals_by_clock: false
      click_ms: 0
      settle_ms: 50
    levels: [9x9x10, 16x16x40, 30x16x99, 8x8x10]
    borders:
      left: ['#b3b3b3']
      top: ['#999999']
      right: ['#eeeeee']
      bottom: ['#f7f7f7']
    sheet: learnt-ba7d510c.png
    looks:
      0: [[0, 0, 20, 20], [20, 0, 20, 20], [40, 0, 20, 19], [60, 0, 20, 20]]
      1: [[0, 20, 21, 19]]
      2: [[0, 39, 20, 20], [20, 39, 20, 20], [40, 39, 20, 19]]
      3: [[0, 59, 20, 20]]
      4: [[0, 79, 20, 20]]
      covered: [[0, 99, 20, 20], [20, 99, 20, 20]]
      flag: [[0, 119, 20, 20], [20, 119, 20, 20]]
