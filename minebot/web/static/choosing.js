// Choosing one of several boards in a picture: by a click on it, or by a drag round it.
import { button, byId, clamp, element, loadImage } from "./dom.js";

const LEAST_DRAG = 12;

function pictureFile(address) {
  const bytes = Uint8Array.from(atob(address.split(",")[1]), (character) => character.charCodeAt(0));
  return new File([bytes], "the picture");
}

// `onChoice` is given the picture as a file, and the settings that name the chosen part of it.
export async function chooseBoard({ picture, boxes }, onChoice) {
  const image = await loadImage(picture), size = [image.width, image.height], area = byId("choice");
  const over = (box) => ["left", "top", "width", "height"].map((side, at) => `${side}: ${(100 * box[at]) / size[at % 2]}%`).join(";");
  const choose = (part) => {
    byId("choice-dialog").close();
    onChoice(pictureFile(picture), part);
  };
  const pointAt = ({ clientX, clientY }) => {
    const { left, top, width } = image.getBoundingClientRect();
    return [clientX - left, clientY - top].map((along, axis) => Math.round(clamp((along * size[0]) / width, 0, size[axis])));
  };
  const boards = boxes.map((box, at) => button(`Board ${at + 1}`, () => choose([["board", at + 1]]))), band = element("i");
  boards.forEach((board, at) => { board.style.cssText = over(boxes[at]); });
  area.replaceChildren(Object.assign(image, { alt: "The picture", draggable: false }), ...boards, band);

  let from = null, region = null;
  area.onpointerdown = (event) => { [from, region] = [pointAt(event), null]; };
  area.onpointermove = (event) => {
    if (!from || !event.buttons) return;
    const to = pointAt(event), box = [...to.map((at, axis) => Math.min(at, from[axis])), ...to.map((at, axis) => Math.abs(at - from[axis]))];
    if ((Math.min(box[2], box[3]) * area.clientWidth) / size[0] < LEAST_DRAG) return;
    area.setPointerCapture(event.pointerId);
    band.style.cssText = over(region = box);
  };
  area.onpointerup = () => region && choose(region.map((side) => ["region", side]));
  byId("choice-dialog").showModal();
}

byId("close-choice").onclick = () => byId("choice-dialog").close();
