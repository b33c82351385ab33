#!/usr/bin/env python3
"""Writes every model, texture and font in media/. Needs only Python 3."""

from pathlib import Path

import font
import levels
import models
import textures

if __name__ == "__main__":
    media = Path(__file__).resolve().parent.parent
    for module in (textures, font, models, levels):
        module.write_all(media)
