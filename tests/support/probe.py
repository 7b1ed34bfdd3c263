"""A window that prints the input which reaches it, and obeys commands on standard input."""

import json
import queue
import sys
import threading
import tkinter as tk

from minebot.desktop.tk_root import open_root, right_button

SIZE, GREY = 240, 200


def tell(*event):
    print(json.dumps(event), flush=True)


def main(left, top):
    root, commands = open_root(), queue.SimpleQueue()
    root.geometry(f"+{left}+{top}")
    canvas = tk.Canvas(root, width=SIZE, height=SIZE, highlightthickness=0, background="#c8c8c8")
    canvas.create_rectangle(40, 20, 60, 50, fill="black", width=0)
    canvas.pack()
    names = {1: "left", right_button(root): "right"}
    canvas.bind("<ButtonPress>", lambda event: tell("down", names[event.num], event.x, event.y))
    canvas.bind("<ButtonRelease>", lambda event: tell("up", names[event.num], event.x, event.y))
    root.bind("<KeyPress>", lambda event: tell("key", event.keysym.lower()))

    def dialog():
        child = tk.Toplevel(root, width=100, height=120)
        child.transient(root)
        child.geometry(f"+{left + 80}+{top + 80}")

    def obey():
        while not commands.empty():
            {"dialog": dialog, "hide": root.iconify}[commands.get()]()
        root.after(20, obey)

    def read():
        for line in sys.stdin:
            commands.put(line.strip())

    threading.Thread(target=read, daemon=True).start()
    canvas.wait_visibility()
    root.after(300, lambda: tell("at", canvas.winfo_rootx(), canvas.winfo_rooty()))
    obey()
    root.mainloop()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
