// Panning and zooming, for both pictures.
import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { followDrag, useSize } from "../dom";
import type { Box } from "./layout";

const MARGIN = 20;
const MIN_ZOOM = 0.004;
const MAX_ZOOM = 2;
/** Below this, text cannot be read. */
export const LEGIBLE_ZOOM = 0.4;

export function useCamera() {
  const { ref, size } = useSize<HTMLDivElement>();
  const pose = useSignal({ x: 0, y: 0, zoom: 1 });
  return useMemo(() => {
    const centreOn = (box: Box, zoom: number) => {
      const { width, height } = size.peek();
      pose.value = {
        zoom,
        x: width / 2 - (box.x + box.width / 2) * zoom,
        y: height / 2 - (box.y + box.height / 2) * zoom,
      };
    };
    const zoomBy = (factor: number, x = size.peek().width / 2, y = size.peek().height / 2) => {
      const old = pose.peek();
      const zoom = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, old.zoom * factor));
      pose.value = {
        zoom,
        x: x - ((x - old.x) * zoom) / old.zoom,
        y: y - ((y - old.y) * zoom) / old.zoom,
      };
    };
    const window = (): Box => {
      const { x, y, zoom } = pose.value;
      return {
        x: -x / zoom,
        y: -y / zoom,
        width: size.value.width / zoom,
        height: size.value.height / zoom,
      };
    };
    const onScreen = ({ clientX, clientY }: MouseEvent) => {
      const { left = 0, top = 0 } = ref.current?.getBoundingClientRect() ?? {};
      return [clientX - left, clientY - top] as const;
    };
    return {
      ref,
      size,
      pose,
      zoomBy,
      window,
      transform: () => `translate(${pose.value.x}px, ${pose.value.y}px) scale(${pose.value.zoom})`,
      pointAt(event: MouseEvent) {
        const [x, y] = onScreen(event);
        const now = pose.peek();
        return { x: (x - now.x) / now.zoom, y: (y - now.y) / now.zoom };
      },
      fit(box: Box, leastZoom = MIN_ZOOM) {
        const { width, height } = size.peek();
        const zoom = Math.min(
          1.1,
          (width - 2 * MARGIN) / box.width,
          (height - 2 * MARGIN) / box.height,
        );
        centreOn(box, Math.max(zoom, leastZoom));
        pose.value = {
          ...pose.peek(),
          x: Math.max(pose.peek().x, MARGIN - box.x * pose.peek().zoom),
        };
        return zoom >= leastZoom;
      },
      reveal(box: Box) {
        const seen = window();
        const isInside =
          box.x >= seen.x &&
          box.y >= seen.y &&
          box.x + box.width <= seen.x + seen.width &&
          box.y + box.height <= seen.y + seen.height;
        const { zoom } = pose.peek();
        if (!isInside || zoom < LEGIBLE_ZOOM) centreOn(box, zoom < LEGIBLE_ZOOM ? 0.9 : zoom);
      },
      onWheel: (event: WheelEvent) => {
        event.preventDefault();
        zoomBy(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.0015)), ...onScreen(event));
      },
      pan(press: PointerEvent, onClick?: () => void) {
        const from = pose.peek();
        followDrag(
          press,
          (event) =>
            (pose.value = {
              ...from,
              x: from.x + event.clientX - press.clientX,
              y: from.y + event.clientY - press.clientY,
            }),
          (wasDrag) => wasDrag || onClick?.(),
        );
      },
    };
  }, []);
}

export type Camera = ReturnType<typeof useCamera>;
