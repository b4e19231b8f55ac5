// Particles that a compute shader pulls, drawn by three.js in one of three ways.
import {
  Fn,
  float,
  hash,
  instancedArray,
  instanceIndex,
  uv,
  varying,
  vec2,
  vec3,
  vertexIndex,
} from "three/tsl";
import * as THREE from "three/webgpu";

const RANGE = 2000;

/** Gives a function that makes a frame, and resolves when the GPU has finished it. */
export async function open({ count, width, height, radius, kind }) {
  const renderer = new THREE.WebGPURenderer({ antialias: false, depth: false });
  renderer.setSize(width, height);
  // These spare it a second pass over the canvas.
  renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
  renderer.toneMapping = THREE.NoToneMapping;
  document.body.append(renderer.domElement);
  await renderer.init();
  if (!renderer.backend.isWebGPUBackend) throw new Error("three.js found no WebGPU");

  const size = vec2(width, height);
  const [places, velocities] = [0, 1].map(() => instancedArray(count, "vec2"));
  const [place, velocity] = [places, velocities].map((array) => array.element(instanceIndex));
  const scatter = Fn(() => {
    place.assign(vec2(hash(instanceIndex), hash(instanceIndex.add(count))).mul(size));
  });
  const step = Fn(() => {
    const offset = size.div(2).sub(place).toVar();
    const distance = offset.length().max(1).toVar();
    const falloff = distance.div(RANGE).oneMinus().max(0).toVar();
    velocity.addAssign(offset.div(distance).mul(falloff).mul(falloff).mul(0.25));
    velocity.mulAssign(float(12).div(velocity.length().max(1e-6)).min(1));
    place.assign(place.add(velocity).div(size).fract().mul(size));
    velocity.mulAssign(0.95);
  })().compute(count);
  renderer.compute(scatter().compute(count));

  const light = { color: 0x749cff, transparent: true, blending: THREE.AdditiveBlending };
  const flat = { ...light, depthTest: false, depthWrite: false };
  const scene = new THREE.Scene();
  const crowd = { sprites, quads, points }[kind](places, count, flat, radius);
  crowd.frustumCulled = false;
  scene.add(crowd);
  const camera = new THREE.OrthographicCamera(0, width, height, 0, -1, 1);
  return async () => {
    renderer.compute(step);
    renderer.render(scene, camera);
    await renderer.backend.device.queue.onSubmittedWorkDone();
  };
}

/** @param offset from the middle of a dot, whose edge is at a half */
const softly = (offset) => offset.length().smoothstep(0.2, 0.5).oneMinus().mul(0.3);

/** The usual way, with an instance for each. */
function sprites(places, count, settings, radius) {
  const material = new THREE.SpriteNodeMaterial(settings);
  material.positionNode = vec3(places.toAttribute(), 0);
  material.scaleNode = float(2 * radius);
  material.opacityNode = softly(uv().sub(0.5));
  return Object.assign(new THREE.Sprite(material), { count });
}

/** The same picture from one mesh, as a software adapter is very slow with instances. */
function quads(places, count, settings, radius) {
  const material = new THREE.MeshBasicNodeMaterial(settings);
  const offset = vec2(vertexIndex.bitAnd(1), vertexIndex.shiftRight(1).bitAnd(1)).sub(0.5);
  const middle = places.element(vertexIndex.shiftRight(2));
  material.positionNode = vec3(middle.add(offset.mul(2 * radius)), 0);
  material.opacityNode = softly(varying(offset));
  const corners = [0, 1, 2, 2, 1, 3];
  const index = new Uint32Array(6 * count).map((_, at) => 4 * Math.floor(at / 6) + corners[at % 6]);
  return new THREE.Mesh(
    vertices(4 * count).setIndex(new THREE.BufferAttribute(index, 1)),
    material,
  );
}

/** WebGPU's points are always one pixel, with no soft edge. */
function points(places, count, settings) {
  const material = new THREE.PointsNodeMaterial({ ...settings, opacity: 0.3 });
  material.positionNode = vec3(places.element(vertexIndex), 0);
  return new THREE.Points(vertices(count), material);
}

function vertices(count) {
  const positions = new THREE.BufferAttribute(new Float32Array(3 * count), 3);
  return new THREE.BufferGeometry().setAttribute("position", positions);
}
