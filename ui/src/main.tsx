import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "@fontsource-variable/noto-sans-jp/wght.css";
import "./theme.css";
import "./parts/parts.css";
import "./parts/controls.css";
import "./parts/dialog.css";
import "./parts/list.css";
import "./parts/toast.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queries } from "./queries";
import { App } from "./shell/App";
import { Boundary } from "./shell/Boundary";

// Fetched now, so that the first decision does not lay its source out twice.
void document.fonts.load('1em "JetBrains Mono Variable"');

createRoot(document.querySelector("#root")!).render(
  <QueryClientProvider client={queries}>
    <Boundary>
      <App />
    </Boundary>
  </QueryClientProvider>,
);
