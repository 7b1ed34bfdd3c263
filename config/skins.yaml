# The skins that come with minebot. docs/skins.md explains every key.
#
# `python -m training.skins.make_skins` remakes each entry and its sheet from labelled pictures, and keeps
# these comments. Skins of your own belong in your config folder, where `minebot calibrate` puts
# them; one with the same name takes the place of the skin here.
#
#   controls    How the game is worked. `flag` and `restart` list alternatives, tried in order.
#   levels      The usual sizes, as WIDTHxHEIGHTxMINES. Such a total is only assumed.
#   counters    Where the game shows its number of mines.
#   indicators  In Flags, the colours that show whose turn it is and who has a bomb.
#   looks       For each tile, where its pictures lie in `sheet`: [left, top, width, height].
#   signs       Where in `sheet` lie scraps of the pause screen and dialogs that hide the board.
#
# A place is an `anchor` on the board, in fractions of its width and height, and an `offset` from
# there, in cells.
version: 1
skins:
  minebot:
    about: The built-in game
    rules: classic
    programs: [minebot, python]
    controls:
      first_click: safe
      flag: [right-click, mode-switch]
      flag_switch: {anchor: [0.5, 0], offset: [0.75, -1.125]}
      chord: [left-click]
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

  minebot-flags:
    about: The built-in game of Flags
    rules: flags
    programs: [minebot, python]
    controls:
      first_click: any
      flag: []
      chord: []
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

  classic:
    about: The grey look of Windows XP, minesweeper.online and minesweeper-for-web
    rules: classic
    programs: [mine, sweep, arbiter]
    controls:
      first_click: any
      flag: [right-click, ctrl-click]
      chord: [left-click, both-buttons]
      restart: [f2, f5]
      dismiss: []
      buttons: [face, newgame]
      win_needs_flags: false
      deals_by_clock: false
      click_ms: 0
      settle_ms: 50
    levels: [9x9x10, 16x16x40, 30x16x99, 8x8x10]
    counters:
      - shows: mines-left
        lettering: segments
        from: {anchor: [0, 0], offset: [-0.2, -2.9]}
        to: {anchor: [0, 0], offset: [3.3, -0.6]}
    sheet: classic-1b2dcfc1.png
    looks:
      0: [[0, 0, 16, 16], [16, 0, 40, 40], [56, 0, 20, 20]]
      1: [[0, 40, 16, 16], [16, 40, 40, 40], [56, 40, 20, 20]]
      2: [[0, 80, 16, 16], [16, 80, 40, 40], [56, 80, 20, 20]]
      3: [[0, 120, 16, 16], [16, 120, 40, 40], [56, 120, 20, 20]]
      4: [[0, 160, 16, 16], [16, 160, 40, 40], [56, 160, 20, 20]]
      5: [[0, 200, 16, 16], [16, 200, 40, 40], [56, 200, 20, 20]]
      6: [[0, 240, 16, 16], [16, 240, 40, 40], [56, 240, 20, 20]]
      7: [[0, 280, 16, 16], [16, 280, 40, 40], [56, 280, 20, 20]]
      8: [[0, 320, 16, 16], [16, 320, 40, 40], [56, 320, 20, 20]]
      covered: [[0, 360, 16, 16], [16, 360, 40, 40], [56, 360, 20, 20]]
      flag: [[0, 400, 16, 16], [16, 400, 40, 40], [56, 400, 20, 20]]
      question: [[0, 440, 16, 16], [16, 440, 40, 40], [56, 440, 20, 20]]
      mine: [[0, 480, 16, 16], [16, 480, 16, 16], [32, 480, 40, 40], [72, 480, 20, 20]]
      wrong-flag: [[0, 520, 16, 16], [16, 520, 40, 40], [56, 520, 20, 20]]

  gnome-mines:
    about: GNOME Mines, in its usual and its classic theme
    rules: classic
    programs: [mines]
    controls:
      first_click: opening
      flag: [right-click]
      chord: [left-click]
      restart: [ctrl+r]
      dismiss: [escape]
      win_needs_flags: false
      deals_by_clock: false
      click_ms: 0
      settle_ms: 150
    levels: [8x8x10, 16x16x40, 30x16x99]
    counters:
      - shows: flags/total
        lettering: print
        side: right
    sheet: gnome-mines-854ccf16.png
    looks:
      0: [[0, 0, 46, 46], [46, 0, 30, 30], [76, 0, 20, 20]]
      0-or-hovered: [[96, 0, 25, 24], [121, 0, 21, 19]]
      1: [[0, 46, 46, 46], [46, 46, 30, 30], [76, 46, 20, 20], [96, 46, 46, 46], [142, 46, 23, 23],
        [165, 46, 25, 24], [190, 46, 19, 18]]
      2: [[0, 92, 46, 46], [46, 92, 30, 30], [76, 92, 20, 20], [96, 92, 46, 46], [142, 92, 23, 23],
        [165, 92, 25, 24], [190, 92, 19, 18]]
      3: [[0, 138, 46, 46], [46, 138, 30, 30], [76, 138, 20, 19], [96, 138, 46, 46], [142, 138, 23,
          23], [165, 138, 25, 24]]
      4: [[0, 184, 46, 46], [46, 184, 30, 30], [76, 184, 23, 23], [99, 184, 46, 46], [145, 184, 23,
          23], [168, 184, 23, 23]]
      5: [[0, 230, 30, 30], [30, 230, 20, 20], [50, 230, 30, 30], [80, 230, 24, 24]]
      6: [[0, 260, 30, 29]]
      7: [[0, 289, 24, 24], [24, 289, 24, 24]]
      8: [[0, 313, 24, 24], [24, 313, 24, 24]]
      covered: [[0, 337, 46, 46], [46, 337, 30, 29], [76, 337, 20, 20], [96, 337, 24, 24]]
      flag: [[0, 383, 46, 46], [46, 383, 30, 30], [76, 383, 23, 23], [99, 383, 46, 46], [145, 383, 23,
          23], [168, 383, 23, 23]]
      question: [[0, 429, 30, 30], [30, 429, 30, 30], [60, 429, 23, 23], [83, 429, 23, 23], [106, 429,
          30, 29], [136, 429, 48, 48]]
      mine: [[0, 477, 24, 24], [24, 477, 24, 24], [48, 477, 19, 19], [67, 477, 24, 24], [91, 477, 24,
          24]]
      wrong-flag: [[0, 501, 30, 29], [30, 501, 23, 23], [53, 501, 23, 23]]
    signs: [[0, 530, 76, 20], [76, 530, 125, 35]]

  kmines:
    about: KMines, in its default theme
    rules: classic
    programs: [kmines]
    controls:
      first_click: opening
      flag: [right-click]
      chord: [both-buttons]
      restart: [ctrl+n]
      dismiss: [escape]
      win_needs_flags: false
      deals_by_clock: false
      click_ms: 0
      settle_ms: 40
    levels: [9x9x10, 16x16x40, 30x16x99]
    counters:
      - shows: flags/total
        lettering: print
        side: bottom
    sheet: kmines-1ce9382e.png
    looks:
      0: [[0, 0, 34, 34], [34, 0, 34, 34], [68, 0, 34, 34], [102, 0, 15, 15], [117, 0, 48, 48], [
          165, 0, 12, 12]]
      1: [[0, 48, 34, 34], [34, 48, 15, 15], [49, 48, 48, 48], [97, 48, 12, 12]]
      2: [[0, 96, 34, 34], [34, 96, 34, 34], [68, 96, 15, 15], [83, 96, 48, 48], [131, 96, 12, 12]]
      3: [[0, 144, 34, 34], [34, 144, 15, 15], [49, 144, 48, 48], [97, 144, 12, 12]]
      4: [[0, 192, 34, 34], [34, 192, 15, 15], [49, 192, 12, 12]]
      5: [[0, 226, 15, 15]]
      6: [[0, 241, 15, 15]]
      7: [[0, 256, 15, 15]]
      8: [[0, 271, 15, 15]]
      covered: [[0, 286, 34, 34], [34, 286, 15, 15], [49, 286, 48, 48], [97, 286, 12, 12]]
      flag: [[0, 334, 34, 34], [34, 334, 48, 48], [82, 334, 15, 15], [97, 334, 12, 12]]
      question: [[0, 382, 34, 34], [34, 382, 48, 48], [82, 382, 12, 12]]
      mine: [[0, 430, 15, 15], [15, 430, 15, 15]]
      wrong-flag: [[0, 445, 15, 15]]
    signs: [[0, 460, 187, 25]]

  sgt-mines:
    about: Mines, from Simon Tatham's puzzles
    rules: classic
    programs: [mines]
    controls:
      first_click: opening
      flag: [right-click]
      chord: [left-click]
      restart: [n]
      dismiss: []
      win_needs_flags: false
      deals_by_clock: false
      click_ms: 0
      settle_ms: 50
    levels: [9x9x10, 16x16x40, 30x16x99]
    counters:
      - shows: flags/total
        lettering: print
        side: bottom
    sheet: sgt-mines-c66adf58.png
    looks:
      0: [[0, 0, 33, 33], [33, 0, 33, 33], [66, 0, 20, 20], [86, 0, 13, 13], [99, 0, 26, 26], [125,
          0, 48, 48]]
      1: [[0, 48, 33, 33], [33, 48, 20, 20], [53, 48, 13, 13], [66, 48, 26, 26], [92, 48, 48, 48],
        [140, 48, 13, 13]]
      2: [[0, 96, 33, 33], [33, 96, 20, 20], [53, 96, 13, 13], [66, 96, 26, 26], [92, 96, 48, 48],
        [140, 96, 13, 13]]
      3: [[0, 144, 33, 33], [33, 144, 20, 20], [53, 144, 13, 13], [66, 144, 26, 26], [92, 144, 48,
          48], [140, 144, 13, 13], [153, 144, 13, 13]]
      4: [[0, 192, 33, 33], [33, 192, 20, 20], [53, 192, 13, 13], [66, 192, 26, 26], [92, 192, 48,
          48], [140, 192, 13, 13], [153, 192, 13, 13]]
      5: [[0, 240, 33, 33], [33, 240, 20, 20], [53, 240, 13, 13], [66, 240, 26, 26], [92, 240, 48,
          48], [140, 240, 13, 13]]
      6: [[0, 288, 33, 33], [33, 288, 20, 20], [53, 288, 13, 13], [66, 288, 26, 26], [92, 288, 48,
          48], [140, 288, 13, 13]]
      7: [[0, 336, 20, 20], [20, 336, 13, 13], [33, 336, 26, 26], [59, 336, 48, 48], [107, 336, 13,
          13]]
      8: [[0, 384, 13, 13], [13, 384, 26, 26], [39, 384, 48, 48]]
      covered: [[0, 432, 33, 33], [33, 432, 20, 20], [53, 432, 13, 13], [66, 432, 26, 26], [92, 432,
          48, 48], [140, 432, 33, 33]]
      flag: [[0, 480, 33, 33], [33, 480, 20, 20], [53, 480, 13, 13], [66, 480, 26, 26], [92, 480, 48,
          48]]
      mine: [[0, 528, 20, 20], [20, 528, 13, 13], [33, 528, 26, 26], [59, 528, 48, 48]]

  winemine:
    about: WineMine, which comes with Wine
    rules: classic
    programs: [winemine]
    controls:
      first_click: safe
      flag: [right-click]
      chord: [both-buttons]
      restart: [f2]
      dismiss: [escape]
      win_needs_flags: false
      deals_by_clock: true
      click_ms: 0
      settle_ms: 30
    levels: [9x9x10, 16x16x40, 30x16x99]
    counters:
      - shows: mines-left
        lettering: segments
        from: {anchor: [1, 0], offset: [-2.9, -2]}
        to: {anchor: [1, 0], offset: [0.25, -0.15]}
    sheet: winemine-2dcd4705.png
    looks:
      0: [[0, 0, 16, 16], [16, 0, 13, 13], [29, 0, 13, 13]]
      1: [[0, 16, 16, 16], [16, 16, 14, 13], [30, 16, 13, 14], [43, 16, 13, 13]]
      2: [[0, 32, 16, 16], [16, 32, 13, 13], [29, 32, 13, 14], [42, 32, 14, 13], [56, 32, 14, 13],
        [70, 32, 13, 13], [83, 32, 13, 13], [96, 32, 13, 14], [109, 32, 14, 14], [123, 32, 14, 13]]
      3: [[0, 48, 16, 16], [16, 48, 13, 13], [29, 48, 13, 13], [42, 48, 14, 13]]
      4: [[0, 64, 16, 16]]
      5: [[0, 80, 16, 16]]
      6: [[0, 96, 16, 16]]
      7: [[0, 112, 16, 16]]
      8: [[0, 128, 16, 16]]
      covered: [[0, 144, 16, 16]]
      flag: [[0, 160, 16, 16]]
      question: [[0, 176, 16, 16]]
      mine: [[0, 192, 16, 16], [16, 192, 16, 16]]
      wrong-flag: [[0, 208, 16, 16]]

  xdemineur:
    about: xdemineur
    rules: classic
    programs: [xdémineur]
    controls:
      first_click: any
      flag: [right-click]
      chord: [left-click, both-buttons]
      restart: [{anchor: [0.5, 0], offset: [0, -2]}]
      dismiss: []
      win_needs_flags: true
      deals_by_clock: true
      click_ms: 0
      settle_ms: 30
    levels: [12x9x13, 16x16x40, 30x16x99]
    counters:
      - shows: mines-left
        lettering: segments
        from: {anchor: [0, 0], offset: [0.2, -2.9]}
        to: {anchor: [0, 0], offset: [4.7, -1.1]}
    sheet: xdemineur-1f06858e.png
    looks:
      0: [[0, 0, 21, 21], [21, 0, 17, 18], [38, 0, 18, 18], [56, 0, 18, 17], [74, 0, 18, 17]]
      1: [[0, 21, 21, 21]]
      2: [[0, 42, 21, 21]]
      3: [[0, 63, 21, 21]]
      4: [[0, 84, 21, 21]]
      5: [[0, 105, 21, 21]]
      6: [[0, 126, 21, 21]]
      7: [[0, 147, 21, 21]]
      8: [[0, 168, 21, 21]]
      covered: [[0, 189, 21, 21]]
      flag: [[0, 210, 21, 21]]
      question: [[0, 231, 21, 21]]
      mine: [[0, 252, 21, 21], [21, 252, 21, 21]]
      wrong-flag: [[0, 273, 21, 21]]
