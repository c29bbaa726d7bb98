// The demos, with the keys that their page gives buttons.

/** @import { KeyButton } from "./keys.js" */
/** @typedef {{ name: string, title: string, help: string, keys: KeyButton[] }} Demo */

/** @type {KeyButton[]} */
export const PACING = [["More lag", "KeyL"], ["Less lag", "KeyK"], ["Frame cap", "KeyC"]];
/** @type {KeyButton} */
const MUTE = ["Mute", "KeyM"];

/** @type {Demo[]} */
export const DEMOS = [
  {
    name: "showcase",
    title: "Showcase",
    help: "Add lag: the fox skips frames and keeps its pace.",
    keys: PACING,
  },
  {
    name: "sequence",
    title: "Sequence",
    help: "A loop takes two seconds, however few frames are drawn.",
    keys: PACING,
  },
  {
    name: "lag",
    title: "Lag",
    help: "Change the lag, and see which fox keeps time.",
    keys: PACING,
  },
  {
    name: "batch",
    title: "Batch",
    help: "Step through the features, or double the crowd.",
    keys: [["Previous", "ArrowLeft"], ["Next", "ArrowRight"], ["More", "ArrowUp"], ["Fewer", "ArrowDown"], ["World", "KeyW"]],
  },
  {
    name: "walker",
    title: "Walker",
    help: "Walk with the arrows or WASD.",
    keys: [
      ["Left", "ArrowLeft"], ["Right", "ArrowRight"], ["Up", "ArrowUp"], ["Down", "ArrowDown"],
      ["Run", "ShiftLeft"], ["Attack", "Space"], MUTE,
    ],
  },
  {
    name: "shooter",
    title: "Shooter",
    help: "Steer with the pointer or a finger, and hold it down to fire.",
    keys: [["Straight", "Digit1"], ["Spread", "Digit2"], ["Homing", "Digit3"], ["Restart", "KeyR"], MUTE],
  },
  {
    name: "rainbow",
    title: "Rainbow",
    help: "Press on the sky to rise. Collect the coins, and avoid the storms.",
    keys: [["Rise", "ArrowUp"], ["Dive", "ArrowDown"], ["Restart", "KeyR"], MUTE],
  },
  {
    name: "puppet",
    title: "Puppet",
    help: "It reaches for the pointer.",
    keys: [["Walk or wave", "Space"], ["Swap what it holds", "KeyS"], ["Bones", "KeyB"]],
  },
  {
    name: "dungeon",
    title: "Dungeon",
    help: "Walk with the arrows or WASD. Read the sign, and go through the arch.",
    keys: [
      ["Left", "ArrowLeft"], ["Right", "ArrowRight"], ["Up", "ArrowUp"], ["Down", "ArrowDown"],
      ["Run", "ShiftLeft"], ["Read", "Space"], MUTE,
    ],
  },
];
