# Skins for minebot. To share them, send this file and the pictures that it names.
version: 1
skins:
  minebot-flags:
    about: The built-in game of Flags
    rules: flags
    controls:
      first_click: any
      flag: []
      restart: [f2, {anchor: [0.5, 0], offset: [1.5, -1.125]}]
      dismiss: []
      win_needs_flags: false
      deals_by_clock: false
      click_ms: 0
      settle_ms: 30
      red_bomb: {anchor: [0.5, 0], offset: [-3, -1.125]}
      blue_bomb: {anchor: [0.5, 0], offset: [3, -1.125]}
    levels: [16x16x51]
    counters:
      - shows: mines-left
        lettering: print
        from: {anchor: [0.5, 0], offset: [-2.2175, -1.625]}
        to: {anchor: [0.5, 0], offset: [0.8425, -0.625]}
    indicators:
      - means: red-turn
        colour: '#c97a77'
        from: {anchor: [0.5, 0], offset: [-7.75, -1.5]}
        to: {anchor: [0.5, 0], offset: [-7, -0.75]}
      - means: red-bomb
        colour: '#747582'
        from: {anchor: [0.5, 0], offset: [-3.375, -1.5]}
        to: {anchor: [0.5, 0], offset: [-2.625, -0.75]}
      - means: red-bomb-used
        colour: '#0c101a'
        from: {anchor: [0.5, 0], offset: [-3.375, -1.5]}
        to: {anchor: [0.5, 0], offset: [-2.625, -0.75]}
      - means: blue-turn
        colour: '#949dbf'
        from: {anchor: [0.5, 0], offset: [7, -1.5]}
        to: {anchor: [0.5, 0], offset: [7.75, -0.75]}
      - means: blue-bomb
        colour: '#747582'
        from: {anchor: [0.5, 0], offset: [2.625, -1.5]}
        to: {anchor: [0.5, 0], offset: [3.375, -0.75]}
      - means: blue-bomb-used
        colour: '#0c101a'
        from: {anchor: [0.5, 0], offset: [2.625, -1.5]}
        to: {anchor: [0.5, 0], offset: [3.375, -0.75]}
    borders:
      left: ['#1b2233']
      top: ['#1b2233']
      right: ['#1b2233']
      bottom: ['#1b2233']
    sheet: minebot-flags-092b6203.png
    looks:
      0: [[0, 0, 32, 32], [32, 0, 32, 32], [64, 0, 32, 32], [96, 0, 16, 16], [112, 0, 12, 12]]
      1: [[0, 32, 32, 32], [32, 32, 32, 32], [64, 32, 32, 32], [96, 32, 16, 16], [112, 32, 12, 12]]
      2: [[0, 64, 32, 32], [32, 64, 32, 32], [64, 64, 32, 32], [96, 64, 16, 16], [112, 64, 12, 12]]
      3: [[0, 96, 32, 32], [32, 96, 32, 32], [64, 96, 32, 32], [96, 96, 16, 16], [112, 96, 12, 12]]
      4: [[0, 128, 32, 32], [32, 128, 32, 32], [64, 128, 32, 32], [96, 128, 16, 16], [112, 128, 12,
          12]]
      5: [[0, 160, 32, 32], [32, 160, 32, 32], [64, 160, 32, 32], [96, 160, 16, 16], [112, 160, 12,
          12]]
      6: [[0, 192, 32, 32], [32, 192, 32, 32], [64, 192, 32, 32], [96, 192, 16, 16], [112, 192, 12,
          12]]
      7: [[0, 224, 32, 32], [32, 224, 32, 32], [64, 224, 32, 32], [96, 224, 16, 16], [112, 224, 12,
          12]]
      8: [[0, 256, 32, 32], [32, 256, 32, 32], [64, 256, 32, 32], [96, 256, 16, 16], [112, 256, 12,
          12]]
      covered: [[0, 288, 32, 32], [32, 288, 32, 32], [64, 288, 16, 16], [80, 288, 12, 12]]
      red: [[0, 320, 32, 32], [32, 320, 32, 32], [64, 320, 32, 32], [96, 320, 16, 16], [112, 320, 12,
          12]]
      blue: [[0, 352, 32, 32], [32, 352, 32, 32], [64, 352, 32, 32], [96, 352, 16, 16], [112, 352, 12,
          12]]
