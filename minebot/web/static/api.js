// Requests to server.py. A refusal is thrown as an Error that holds the server's own words.

export async function ask(path, body, signal) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const options = body === undefined ? {} : {
    method: "POST", body: isJson ? JSON.stringify(body) : body,
    headers: { "Content-Type": isJson ? "application/json" : "application/octet-stream" },
  };
  const response = await fetch(`api/${path}`, { ...options, signal }).catch(() => {
    throw new Error("minebot does not answer: start `minebot web` again. Export, Board text still works.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// A question that keeps changing, of which only the latest matters. While an earlier one is out,
// the next waits for it or for a lull, so that a drag on a slow board does not flood the server.
export class Latest {
  constructor(path, onAnswer) {
    Object.assign(this, { path, onAnswer, abandoned: 0 });
  }

  ask(body) {
    this.drop();
    this.wanted = body;
    if (this.out) this.timer = setTimeout(() => this.send(), Math.min(25 * 2 ** this.abandoned, 400));
    else this.send();
  }

  drop() {
    clearTimeout(this.timer);
    this.wanted = null;
  }

  async send() {
    clearTimeout(this.timer);
    this.abandoned = this.out ? this.abandoned + 1 : 0;
    this.out?.abort();
    const body = this.wanted, out = this.out = new AbortController();
    const answer = await ask(this.path, body, out.signal).catch((error) => ({ failure: error.message }));
    if (this.out !== out) return;
    this.out = null;
    if (this.wanted === body) this.onAnswer(answer);
    else if (this.wanted) this.send();
  }
}
