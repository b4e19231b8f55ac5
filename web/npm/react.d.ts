import type { FieldHandle, FieldOptions } from "pyfield";
import type {
  AriaAttributes,
  DOMAttributes,
  ForwardRefExoticComponent,
  HTMLAttributes,
  RefAttributes,
} from "react";

/** A field's options, which are applied in place when they change. */
export type FieldSettings = FieldOptions & {
  /** The field covers the whole page, and needs no element. */
  page?: boolean;
  /** Called once for each field that starts. */
  onReady?: (field: FieldHandle) => void;
  /** Called for a bad option or a runtime that cannot load. Without it, the console is told. */
  onError?: (error: Error) => void;
};

export interface FieldState {
  /** Goes on the element that holds the field. */
  ref: (element: HTMLElement | null) => void;
  /** Null on the server, and until the field has started. */
  field: FieldHandle | null;
  error: Error | null;
}

/** Gives an element a field for as long as it is rendered. */
export function useField(settings?: FieldSettings): FieldState;

type Attribute =
  "className" | "style" | "id" | "role" | "title" | "lang" | "dir" | "hidden" | "tabIndex";

export type FieldProps = FieldSettings &
  AriaAttributes &
  Pick<HTMLAttributes<HTMLElement>, Attribute> &
  Omit<DOMAttributes<HTMLElement>, "onError" | "dangerouslySetInnerHTML"> & {
    /** The element to render. The default is "div". */
    as?: keyof HTMLElementTagNameMap;
  };

/** An element with a field in it. Its descendants with `data-body` are the forces. */
export const Field: ForwardRefExoticComponent<FieldProps & RefAttributes<HTMLElement>>;
