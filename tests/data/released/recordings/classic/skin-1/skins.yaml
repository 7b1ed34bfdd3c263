# Skins for minebot. To share them, send this file and the pictures that it names.
version: 1
skins:
  minebot:
    about: The built-in game
    rules: classic
    controls:
      first_click: safe
      flag: [right-click, mode-switch]
      flag_switch: {anchor: [0.5, 0], offset: [0.75, -1.125]}
      restart: [f2, {anchor: [0.5, 0], offset: [-0.75, -1.125]}]
      dismiss: []
      win_needs_flags: false
      deals_by_clock: false
      click_ms: 0
      settle_ms: 30
    levels: [9x9x10, 16x16x40, 30x16x99]
    counters:
      - shows: mines-left
        lettering: print
        from: {anchor: [0.5, 0], offset: [-4.5925, -1.625]}
        to: {anchor: [0.5, 0], offset: [-1.5325, -0.625]}
    borders:
      left: ['#1b2233']
      top: ['#1b2233']
      right: ['#1b2233']
      bottom: ['#1b2233']
    sheet: minebot-fcc76011.png
    looks:
      0: [[0, 0, 32, 32], [32, 0, 16, 16], [48, 0, 12, 12]]
      1: [[0, 32, 32, 32], [32, 32, 16, 16], [48, 32, 12, 12]]
      2: [[0, 64, 32, 32], [32, 64, 16, 16], [48, 64, 12, 12]]
      3: [[0, 96, 32, 32], [32, 96, 16, 16], [48, 96, 12, 12]]
      4: [[0, 128, 32, 32], [32, 128, 16, 16], [48, 128, 12, 12]]
      5: [[0, 160, 32, 32], [32, 160, 16, 16], [48, 160, 12, 12]]
      6: [[0, 192, 32, 32], [32, 192, 16, 16], [48, 192, 12, 12]]
      7: [[0, 224, 32, 32], [32, 224, 16, 16], [48, 224, 12, 12]]
      8: [[0, 256, 32, 32], [32, 256, 16, 16], [48, 256, 12, 12]]
      covered: [[0, 288, 32, 32], [32, 288, 32, 32], [64, 288, 16, 16], [80, 288, 12, 12]]
      flag: [[0, 320, 32, 32], [32, 320, 16, 16], [48, 320, 12, 12]]
      mine: [[0, 352, 32, 32], [32, 352, 32, 32], [64, 352, 16, 16], [80, 352, 12, 12]]
      wrong-flag: [[0, 384, 32, 32], [32, 384, 16, 16], [48, 384, 12, 12]]
