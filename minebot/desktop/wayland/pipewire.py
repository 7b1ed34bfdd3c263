"""Reading a PipeWire video stream, by ctypes: no Python library gives its cursor and its crop."""

from __future__ import annotations

import ctypes
import struct
import time
from collections.abc import Callable, Iterator, Sequence
from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_int, c_int32, c_uint32, c_void_p
from functools import cache
from typing import Any, NamedTuple, cast

import cv2
import numpy as np

from minebot.core.geometry import Box, Pixels, Point

# The numbers of PipeWire's and SPA's headers, which are part of their ABI.
_ID, _INT, _OBJECT, _CHOICE = 3, 4, 15, 19
_RANGE, _ENUM, _FLAGS = 1, 3, 4
_FORMAT_OBJECT, _BUFFERS_OBJECT, _META_OBJECT = 0x40003, 0x40004, 0x40005
_ENUM_FORMAT, _FORMAT, _BUFFERS, _META = 3, 4, 5, 6
_MEDIA_TYPE, _MEDIA_SUBTYPE, _VIDEO_FORMAT, _VIDEO_SIZE = 1, 2, 0x20001, 0x20003
_VIDEO, _RAW = 2, 1
_FORMATS = {
    **dict.fromkeys((12, 8), (8, False)),  # BGRA, BGRx
    **dict.fromkeys((11, 7), (8, True)),  # RGBA, RGBx
    **dict.fromkeys((84, 80), (10, False)),  # ARGB_210LE, xRGB_210LE
    **dict.fromkeys((85, 81), (10, True)),  # ABGR_210LE, xBGR_210LE
}
"""The bits of each colour, and whether red has the lowest. wlroots converts none of them."""
_BUFFER_COUNT, _DATA_TYPE, _MEM_PTR, _MEM_FD = 1, 6, 1, 2
_META_TYPE, _META_SIZE, _CROP, _CURSOR, _TRANSFORM = 1, 2, 2, 5, 8
_INPUT, _AUTOCONNECT, _MAP_BUFFERS = 0, 1, 4
_STATE_ERROR, _CORRUPTED = -1, 1
_RESTART_SECONDS = 0.2
_CURSOR_BYTES, _MOST_CURSOR_BYTES = 28, 48 + 4 * 1024 * 1024


class _Meta(Structure):
    _fields_ = (("type", c_uint32), ("size", c_uint32), ("data", c_void_p))


class _Chunk(Structure):
    _fields_ = (("offset", c_uint32), ("size", c_uint32), ("stride", c_int32), ("flags", c_int32))


class _Data(Structure):
    _fields_ = (
        ("type", c_uint32),
        ("flags", c_uint32),
        ("fd", ctypes.c_int64),
        ("mapoffset", c_uint32),
        ("maxsize", c_uint32),
        ("data", c_void_p),
        ("chunk", POINTER(_Chunk)),
    )


class _Buffer(Structure):
    _fields_ = (
        ("n_metas", c_uint32),
        ("n_datas", c_uint32),
        ("metas", POINTER(_Meta)),
        ("datas", POINTER(_Data)),
    )


_StateChanged = CFUNCTYPE(None, c_void_p, c_int, c_int, c_char_p)
_ParamChanged = CFUNCTYPE(None, c_void_p, c_uint32, c_void_p)
_Process = CFUNCTYPE(None, c_void_p)


class _Events(Structure):
    _fields_ = (
        ("version", c_uint32),
        ("destroy", c_void_p),
        ("state_changed", _StateChanged),
        ("control_info", c_void_p),
        ("io_changed", c_void_p),
        ("param_changed", _ParamChanged),
        ("add_buffer", c_void_p),
        ("remove_buffer", c_void_p),
        ("process", _Process),
        ("drained", c_void_p),
    )


class Picture(NamedTuple):
    pixels: Pixels
    solid: Box
    """The window without its shadow."""


@cache
def library() -> ctypes.CDLL:
    """Raises OSError where PipeWire is not installed."""
    lib = ctypes.CDLL("libpipewire-0.3.so.0")
    for maker in (
        lib.pw_thread_loop_new,
        lib.pw_thread_loop_get_loop,
        lib.pw_context_new,
        lib.pw_context_connect_fd,
        lib.pw_properties_new_string,
        lib.pw_stream_new,
        lib.pw_stream_dequeue_buffer,
    ):
        maker.restype = _Handle
    lib.pw_init(None, None)
    return lib


class _Handle(c_void_p):
    """ctypes turns a plain c_void_p into an int, which it would pass back as 32 bits."""


class VideoStream:
    """`picture` is the latest: a stream sends one only when something changes.

    `on_cursor` is called on PipeWire's thread, with None while the cursor is not on the source.
    """

    def __init__(self, fd: int, node: int, on_cursor: Callable[[Point | None], None]) -> None:
        self.picture: Picture | None = None
        self.failure: str | None = None
        self._on_cursor = on_cursor
        self._size, self._format = (0, 0), 0
        lib = self._lib = library()
        self._loop = lib.pw_thread_loop_new(b"minebot", None)
        loop = lib.pw_thread_loop_get_loop(self._loop)
        self._context = lib.pw_context_new(loop, None, ctypes.c_size_t(0))
        core = self._context and lib.pw_context_connect_fd(
            self._context, fd, None, ctypes.c_size_t(0)
        )
        if not core:
            raise OSError("its library cannot connect")
        role = lib.pw_properties_new_string(
            b"media.type=Video media.category=Capture media.role=Screen node.dont-reconnect=true"
        )
        self._stream = lib.pw_stream_new(core, b"minebot", role)
        # The library keeps pointers to both.
        self._hook = (c_void_p * 8)()
        self._events = _Events(
            state_changed=_StateChanged(self._state_changed),
            param_changed=_ParamChanged(self._param_changed),
            process=_Process(self._process),
        )
        lib.pw_stream_add_listener(self._stream, self._hook, ctypes.byref(self._events), None)
        offer = _object(
            _FORMAT_OBJECT,
            _ENUM_FORMAT,
            {
                _MEDIA_TYPE: _value(_ID, _VIDEO),
                _MEDIA_SUBTYPE: _value(_ID, _RAW),
                _VIDEO_FORMAT: _choice(_ENUM, _ID, *list(_FORMATS)[:1], *_FORMATS),
            },
        )
        flags = _AUTOCONNECT | _MAP_BUFFERS
        lib.pw_stream_connect(self._stream, _INPUT, node, flags, *_array([offer]))
        lib.pw_thread_loop_start(self._loop)

    def close(self) -> None:
        self._lib.pw_thread_loop_stop(self._loop)
        self._lib.pw_stream_destroy(self._stream)
        self._lib.pw_context_destroy(self._context)
        self._lib.pw_thread_loop_destroy(self._loop)

    def restart(self) -> None:
        """A stream sends a picture as it starts, which is lost if we were not ready for it."""
        for is_active in (False, True):
            self._lib.pw_thread_loop_lock(self._loop)
            self._lib.pw_stream_set_active(self._stream, is_active)
            self._lib.pw_thread_loop_unlock(self._loop)
            time.sleep(_RESTART_SECONDS)

    def _state_changed(self, _: int, old: int, new: int, error: bytes | None) -> None:
        if new == _STATE_ERROR or new == 0 < old:
            self.failure = (error or b"it was disconnected").decode(errors="replace")

    def _param_changed(self, _: int, kind: int, pod: int | None) -> None:
        if kind != _FORMAT or not pod:
            return
        agreed = dict(_properties(pod))
        self._size = struct.unpack_from("=II", agreed[_VIDEO_SIZE])
        (self._format,) = struct.unpack_from("=I", agreed[_VIDEO_FORMAT])
        buffers = {
            # The compositor drops a frame for which it has no buffer, and we may be busy.
            _BUFFER_COUNT: _choice(_RANGE, _INT, 16, 2, 16),
            _DATA_TYPE: _choice(_FLAGS, _INT, 1 << _MEM_PTR | 1 << _MEM_FD),
        }
        cursor_size = _choice(_RANGE, _INT, _CURSOR_BYTES, _CURSOR_BYTES, _MOST_CURSOR_BYTES)
        wishes = [_object(_BUFFERS_OBJECT, _BUFFERS, buffers)] + [
            _object(_META_OBJECT, _META, {_META_TYPE: _value(_ID, meta), _META_SIZE: size})
            for meta, size in (
                (_CROP, _value(_INT, 16)),
                (_TRANSFORM, _value(_INT, 4)),
                (_CURSOR, cursor_size),
            )
        ]
        self._lib.pw_stream_update_params(self._stream, *_array(wishes))

    def _process(self, _: int) -> None:
        handles = []
        while handle := self._lib.pw_stream_dequeue_buffer(self._stream):
            handles.append(handle)
        buffers = [ctypes.cast(each, POINTER(POINTER(_Buffer)))[0][0] for each in handles]
        try:
            self.picture = next(filter(None, map(self._picture, buffers[::-1])), self.picture)
            for cursor in filter(None, (_meta(each, _CURSOR, "=IIii") for each in buffers)):
                is_there, _, x, y = cursor
                self._on_cursor((x, y) if is_there else None)
        finally:
            for handle in handles:
                self._lib.pw_stream_queue_buffer(self._stream, handle)

    def _picture(self, buffer: _Buffer) -> Picture | None:
        """None for a buffer that only carries the cursor."""
        data, (width, height) = buffer.datas[0], self._size
        chunk = data.chunk[0]
        if not (data.data and chunk.size) or chunk.flags & _CORRUPTED:
            return None
        memory = (ctypes.c_uint8 * data.maxsize).from_address(data.data)
        strides = chunk.stride or 4 * width, 4, 1
        whole: Pixels = np.ndarray((height, width, 4), np.uint8, memory, chunk.offset, strides)
        crop = Box(*_meta(buffer, _CROP, "=iiII") or (0, 0, 0, 0)) & Box(0, 0, width, height)
        crop = _mended(crop, whole[..., 3]) if crop.area else Box(0, 0, width, height)
        part = whole[crop.top : crop.bottom, crop.left : crop.right]
        part = upright(as_bgra(part, self._format), *_meta(buffer, _TRANSFORM, "=I") or (0,))
        return Picture(cast(Pixels, cv2.cvtColor(part, cv2.COLOR_BGRA2BGR)), _solid(part[..., 3]))


def as_bgra(pixels: Pixels, video_format: int) -> Pixels:
    bits, is_red_first = _FORMATS[video_format]
    if bits == 10:
        words = np.ascontiguousarray(pixels).view("<u4")
        pixels = (words >> np.array([2, 12, 22, 0], np.uint32)).astype(np.uint8)
        pixels[..., 3] = 255
    return pixels[..., [2, 1, 0, 3]] if is_red_first else pixels


def upright(pixels: Pixels, transform: int) -> Pixels:
    """A turned monitor's picture comes mirrored if `transform` is 4 or more, and then rotated."""
    turned = np.rot90(pixels, -(transform % 4))
    return turned[:, ::-1] if transform >= 4 else turned


def _mended(crop: Box, alpha: Pixels) -> Box:
    """Under fractional scaling, GNOME 43 enlarges an X11 program's picture but not its crop."""
    height, width = alpha.shape
    for factor in (1, 2, 3):
        larger = Box(*(factor * value for value in crop)) & Box(0, 0, width, height)
        if larger.right < width and not alpha[larger.centre[1], larger.right]:
            return larger
    return crop


def _solid(alpha: Pixels) -> Box:
    """GNOME fills in the alpha even where it calls the format BGRx."""
    height, width = alpha.shape
    xs, ys = (np.flatnonzero(line == 255) for line in (alpha[height // 2], alpha[:, width // 2]))
    if not (xs.size and ys.size):
        return Box(0, 0, width, height)
    return Box.between(int(xs[0]), int(ys[0]), int(xs[-1]) + 1, int(ys[-1]) + 1)


def _meta(buffer: _Buffer, kind: int, layout: str) -> tuple[int, ...] | None:
    size = struct.calcsize(layout)
    for meta in buffer.metas[: buffer.n_metas]:
        if meta.type == kind and meta.size >= size:
            return struct.unpack(layout, ctypes.string_at(meta.data, size))
    return None


def _pod(kind: int, body: bytes) -> bytes:
    """SPA's "plain old data": a size, a type, and a body that is padded to eight bytes."""
    return struct.pack("=II", len(body), kind) + body + bytes(-len(body) % 8)


def _value(kind: int, number: int) -> bytes:
    return _pod(kind, struct.pack("=i", number))


def _choice(how: int, kind: int, *numbers: int) -> bytes:
    """The first number is the default."""
    return _pod(_CHOICE, struct.pack(f"=IIII{len(numbers)}i", how, 0, 4, kind, *numbers))


def _object(kind: int, purpose: int, properties: dict[int, bytes]) -> bytes:
    body = b"".join(struct.pack("=II", key, 0) + pod for key, pod in properties.items())
    return _pod(_OBJECT, struct.pack("=II", kind, purpose) + body)


def _properties(address: int) -> Iterator[tuple[int, bytes]]:
    """The key and the value of each property of an object. Of a choice, its default."""
    body = ctypes.string_at(address + 8, c_uint32.from_address(address).value)[8:]
    while body:
        key, _, size, kind = struct.unpack_from("=IIII", body)
        yield key, body[32 if kind == _CHOICE else 16 : 16 + size]
        body = body[16 + size + -size % 8 :]


def _array(pods: Sequence[bytes]) -> tuple[Any, int]:
    return (c_char_p * len(pods))(*pods), len(pods)
