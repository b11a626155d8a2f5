// The shapes that Python sends and that the stage's files hand to each other.

/**
 * @typedef {object} Model How parameters turn inputs into predictions.
 * @property {any} loss Its expression's tree.
 * @property {Record<string, number>} constants
 * @property {"identity" | "exponential" | "sigmoid" | "softmax"} link
 * @property {number} perNat
 * @property {number[]} [sizes] A network's inputs, hidden layers and outputs.
 * @property {string} [activation]
 * @property {any} [curve] A typed curve's tree.
 * @property {string[]} [names] Its parameters.
 * @property {boolean} [noIntercept]
 * @property {number[]} centre
 * @property {number[]} spread
 * @property {number[][] | null} powers
 * @property {number[]} [origin] Where centred powers count each input from.
 * @property {number[][]} [mixing] Each orthogonal term's multiples of the terms up to its own.
 * @property {number[]} [output] The level and the reach by which a network's output is scaled.
 */

/**
 * @typedef {object} Track One run. Its costs and series have one entry a frame.
 * @property {string} colour
 * @property {string} [badge] What its ball says, where runs play together.
 * @property {boolean} [wild] Whether the windows follow other runs.
 * @property {boolean} [dashed] Whether its path covers another.
 * @property {number} [depth] Deeper runs are drawn first.
 * @property {number} rate
 * @property {number[]} costs
 * @property {(number | null)[]} [heldCosts]
 * @property {{counts: number[][][], histograms: number[][][]}} [decisions] For two classes.
 * @property {number[][]} box The ranges of u, v and height to which its trail is cut in 3D.
 * @property {number[]} [steps] The step of each frame, where not every step has one.
 * @property {Record<string, number[]>} series
 * @property {Model} model
 * @property {number[][]} [params]
 * @property {string[]} [batches] For each frame, a hexadecimal mask of the points in its batch.
 * @property {string} [follows] The value that, while it is set, takes the place of `params`.
 */

/** @typedef {{type: string} & Record<string, any>} Spec A layer or a tool, named by its type. */

/**
 * @typedef {object} PanelSpec
 * @property {string} id
 * @property {string} kind
 * @property {string} title
 * @property {any} [unrevealing] Changes to the layout, for axes that would give the answer away.
 * @property {string} [hint] What can be done on it.
 * @property {{data: any[], layout: any} | null} figure What stands still. "@name" is a colour.
 * @property {Spec[]} layers What moves.
 * @property {Spec} [tool]
 * @property {{label: string, colour: string, mark: string | number}[]} [legend]
 * @property {{label: string, help: string, value: string, layout?: any}} [toggle]
 * @property {{label: string, help: string, step: number}} [jump] A button that goes to a step.
 * @property {string} [message] Shown in place of the plot.
 * @property {string} [description] What it shows, for someone who cannot see it.
 * @property {Table[]} [tables] Numbers that take the place of a figure.
 * @property {boolean} [copies] Whether its first table can be copied.
 * @property {Choice[]} [choices]
 * @property {boolean} [asksForStep] Whether Python must hear of the step on show.
 */

/**
 * @typedef {object} Table
 * @property {string} [title]
 * @property {string[]} heads
 * @property {string[][]} rows
 * @property {number[]} [steps] The step of each row.
 * @property {string[]} [notes] What each row says when it is pointed at.
 * @property {string} [remark]
 */

/**
 * @typedef {object} Scene
 * @property {string} play Playback starts again when this changes.
 * @property {string} layout
 * @property {string} mark The decimal mark.
 * @property {Record<string, string>} words
 * @property {Record<string, [string, string]>} palette Each colour, light and dark.
 * @property {PanelSpec[]} panels
 * @property {Track[]} tracks
 * @property {Spec[]} readouts
 * @property {Record<string, any>} values What tools may edit.
 * @property {string[]} remarks What the pictures leave out.
 * @property {number} [finalCost]
 * @property {number} [chosen] A run chosen outside the stage. A change brings it to the front.
 * @property {boolean} [lazy] Draws no plot until the reader scrolls near it.
 * @property {boolean} [paused] Waits at step 0 for the play button.
 * @property {string} [summary]
 * @property {string} [byHand] How well the user has fitted the line by hand.
 * @property {Record<string, any>} [inspector] On large data it has one frame, the others null.
 * @property {number} [previewed] The run that stands in for the scene's own, while α is dragged.
 * @property {{name: string, title: string}[]} [views] What each panel's menu offers.
 * @property {Rate | null} [rate] Null until there is a run.
 * @property {"present" | "embed" | ""} [mode] Where the stage is all that shows, it also has:
 * @property {Choice[]} [choices]
 * @property {string} [note] What to watch.
 * @property {string} [verdict]
 * @property {string} [fullApp] The address that leads out of a course page.
 */

/** @typedef {{value: string, title: string, options: {name: string, title: string}[], shown?: string}} Choice */

/**
 * @typedef {object} Rate The learning rate's control.
 * @property {string} [run] Names the run whose rate it is.
 * @property {number} value
 * @property {string} text
 * @property {boolean} automatic
 * @property {number[]} options The slider's.
 * @property {string} help
 * @property {{share: number, kind: "sharp" | "safe", text: string} | null} limit
 */

/**
 * @typedef {object} Moment What everything on the stage is drawn from.
 * @property {Scene} scene
 * @property {number} position The step, with a fraction while playing.
 * @property {number} [front] The run that is drawn over the others.
 * @property {Record<string, any>} values The scene's, under the edits that it does not have yet.
 * @property {(name: string) => boolean} edited Whether a value is ahead of the scene.
 * @property {(name: string) => string} colour
 * @property {(value: number, digits?: number, places?: number) => string} number
 */

/**
 * @typedef {object} Axes Between a panel's data and its pixels.
 * @property {{left: number, top: number, width: number, height: number}} area
 * @property {(x: number, y: number, z?: number) => [number, number]} toPixel
 * @property {(x: number, y: number) => [number, number]} toLowerPixel On a second plot below.
 * @property {(left: number, top: number) => [number, number]} toData
 */

/** @typedef {Moment & Axes & {figure?: PanelSpec["figure"]}} View */
/** @typedef {(pen: CanvasRenderingContext2D, layer: Spec, view: View) => void} Painter */
/** @typedef {[number, number]} Pixel */

/**
 * @typedef {object} ToolHost
 * @property {() => View} view
 * @property {() => Spec} spec
 * @property {import("./edits.js").Edits} edits
 * @property {import("./clock.js").Clock} clock
 * @property {Record<string, any>} memory Survives reruns and page changes.
 * @property {(angle: number) => void} turn Rotates a 3D panel.
 */

/**
 * @typedef {object} Tool
 * @property {(at: Pixel) => boolean} grabs Whether a finger here drags, rather than scrolls.
 * @property {(at: Pixel) => void} down
 * @property {(at: Pixel) => void} move
 * @property {() => void} up
 * @property {(event: KeyboardEvent, at: Pixel) => boolean} [press] Whether it used the key.
 * @property {() => void} [release] Called once the keys that it used have been let go.
 * @property {() => boolean} [idle] Whether it ignores the pointer for now.
 * @property {HTMLElement} [bar]
 * @property {() => void} [refresh] Brings `bar` up to date.
 */

export {};
