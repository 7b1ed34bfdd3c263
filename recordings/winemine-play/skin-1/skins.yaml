# Skins for minebot. To share them, send this file and the pictures that it names.
version: 1
skins:
  winemine:
    about: WineMine, which comes with Wine
    rules: classic
    controls:
      first_click: safe
      flag: [right-click]
      restart: [f2]
      dismiss: [escape]
      win_needs_flags: false
      click_ms: 0
      settle_ms: 30
    levels: [9x9x10, 16x16x40, 30x16x99]
    counters:
      - shows: mines-left
        lettering: segments
        from: {anchor: [1, 0], offset: [-2.9, -2]}
        to: {anchor: [1, 0], offset: [0.25, -0.15]}
    borders:
      left: ['#000000']
      top: ['#000000']
      right: ['#000000']
      bottom: ['#000000']
    sheet: winemine-8da867e6.png
    looks:
      0: [[0, 0, 16, 16]]
      1: [[0, 16, 16, 16]]
      2: [[0, 32, 16, 16]]
      3: [[0, 48, 16, 16]]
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
