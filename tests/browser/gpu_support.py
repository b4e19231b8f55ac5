"""WebGPU on Chromium's software adapter."""

import io

import numpy as np
from PIL import Image

FLAGS = [
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-webgpu-adapter=swiftshader",
    "--use-vulkan=swiftshader",
    "--use-angle=swiftshader",
]
SMALL = {"viewport": {"width": 320, "height": 240}}
# For a worker: its device goes at the next piece of work.
LOSE = """const { createCommandEncoder } = GPUDevice.prototype;
GPUDevice.prototype.createCommandEncoder = function () {
  this.destroy();
  return createCommandEncoder.call(this);
}; 0"""
# For a worker: its adapter says that it is hardware.
POSE = """const said = { isFallbackAdapter: false, architecture: "posing", description: "" };
for (const [name, value] of Object.entries(said))
  Object.defineProperty(GPUAdapterInfo.prototype, name, { value });
0"""


def page_with(options, body='<h1 data-body="attract" style="margin: 80px">Words</h1>'):
    tag = f'<script src="pyfield/pyfield.js" data-runtime="lazy" data-paused {options}></script>'
    head = '<!doctype html><link rel="icon" href="data:,">'
    return f'{head}<body style="background: #0b0d14; color: #eee">{tag}{body}'


def reasons_in(tab):
    return [text.partition("because ")[2].removesuffix(" JSHandle@node") for text in tab.warnings]


def picture_of(tab):
    return np.array(Image.open(io.BytesIO(tab.screenshot())).convert("RGB"), float)
