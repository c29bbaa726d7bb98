// The demos, as the landing page lists them.

/** @import { KeyButton } from "./player.js" */
/** @typedef {{ name: string, title: string, summary: string, help: string, keys: KeyButton[] }} Demo */

/** @type {KeyButton[]} */
const PACING = [["More lag", "KeyL"], ["Less lag", "KeyK"], ["Frame cap", "KeyC"]];
/** @type {KeyButton} */
const MUTE = ["Mute", "KeyM"];

/** @type {Demo[]} */
export const DEMOS = [
  {
    name: "showcase",
    title: "Showcase",
    summary: "A fox from the flipbook pipeline, in a meadow from the sprite batch.",
    help: "Add lag: the fox skips frames and keeps its pace.",
    keys: PACING,
  },
  {
    name: "sequence",
    title: "Sequence",
    summary: "One textured quad plays 22 frames from a texture array.",
    help: "A loop takes two seconds, however few frames are drawn.",
    keys: PACING,
  },
  {
    name: "lag",
    title: "Lag",
    summary: "Three ways to pick the frame, side by side on a slow machine.",
    help: "Change the lag, and see which fox keeps time.",
    keys: PACING,
  },
  {
    name: "batch",
    title: "Batch",
    summary: "Every sprite feature, and a crowd as large as you like.",
    help: "Step through the features, or double the crowd.",
    keys: [["Previous", "ArrowLeft"], ["Next", "ArrowRight"], ["More", "ArrowUp"], ["Fewer", "ArrowDown"], ["World", "KeyW"]],
  },
  {
    name: "walker",
    title: "Walker",
    summary: "A character from one sprite sheet, with footsteps on its frames.",
    help: "Walk with the arrows or WASD.",
    keys: [
      ["Left", "ArrowLeft"], ["Up", "ArrowUp"], ["Down", "ArrowDown"], ["Right", "ArrowRight"],
      ["Run", "ShiftLeft"], ["Attack", "Space"], MUTE,
    ],
  },
  {
    name: "shooter",
    title: "Shooter",
    summary: "A game with particles, three weapons and sound.",
    help: "Steer with the pointer or a finger, and hold it down to fire.",
    keys: [["Straight", "Digit1"], ["Spread", "Digit2"], ["Homing", "Digit3"], ["Restart", "KeyR"], MUTE],
  },
  {
    name: "rainbow",
    title: "Rainbow",
    summary: "A game with parallax, a particle trail and music.",
    help: "Press on the sky to rise. Collect the coins, and avoid the storms.",
    keys: [["Rise", "ArrowUp"], ["Dive", "ArrowDown"], ["Restart", "KeyR"], MUTE],
  },
  {
    name: "puppet",
    title: "Puppet",
    summary: "A skeleton that walks, waves and reaches, beside two meshes.",
    help: "It reaches for the pointer.",
    keys: [["Walk or wave", "Space"], ["Swap what it holds", "KeyS"], ["Bones", "KeyB"]],
  },
  {
    name: "dungeon",
    title: "Dungeon",
    summary: "Two Tiled maps, lit by torches through normal maps.",
    help: "Walk with the arrows or WASD. Read the sign, and go through the arch.",
    keys: [
      ["Left", "ArrowLeft"], ["Up", "ArrowUp"], ["Down", "ArrowDown"], ["Right", "ArrowRight"],
      ["Run", "ShiftLeft"], ["Read", "Space"], MUTE,
    ],
  },
];
