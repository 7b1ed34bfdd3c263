"""Advice made visible: terminal, annotated picture and overlay."""
