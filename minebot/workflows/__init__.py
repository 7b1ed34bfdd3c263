"""Each use of minebot from start to end, consent included. Nothing here prints."""
