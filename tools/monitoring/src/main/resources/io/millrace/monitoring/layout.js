// Lays a plan out in layers, each step after its inputs. It knows nothing of pixels.

/** The room across the flow that an edge needs to pass a layer, where a step needs 1. */
const EDGE_ROOM = 0.2;

/**
 * Gives each step a `layer` along the flow and a `track` across it, both from 0.
 *
 * `steps` have an `id` and the ids of their `inputs`, which come before them. Those marked `aside` keep to the far side
 * of the others. Returns the places by id, and for each edge its `ends` and its `route`, a place in every layer.
 */
export function layOut(steps) {
  const places = new Map();
  const layers = [];
  const edges = [];
  const add = (place) => {
    (layers[place.layer] ??= []).push(place);
    return place;
  };

  for (const { id, inputs, aside } of steps) {
    const layer = Math.max(-1, ...inputs.map((input) => places.get(input).layer)) + 1;
    const place = { layer, aside, room: 1, before: [] };
    for (const input of inputs) {
      const route = [places.get(input)];
      for (let passed = route[0].layer + 1; passed < layer; passed++) {
        route.push(add({ layer: passed, aside, room: EDGE_ROOM, before: [route.at(-1)] }));
      }
      place.before.push(route.at(-1));
      edges.push({ ends: [input, id], aside, route: [...route, place] });
    }
    places.set(id, add(place));
  }
  layers.forEach(spread);
  return { places, edges };
}

/** Puts each place level with the first of its inputs across the flow, or as near as its neighbour allows. */
function spread(layer) {
  const wanted = ({ before }) => (before.length === 0 ? 0 : Math.min(...before.map(({ track }) => track)));
  layer.sort((a, b) => a.aside - b.aside || wanted(a) - wanted(b));
  layer.forEach((place, i) => {
    const neighbour = layer[i - 1];
    place.track = Math.max(wanted(place), neighbour ? neighbour.track + (neighbour.room + place.room) / 2 : 0);
  });
}
