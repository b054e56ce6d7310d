import { render } from "preact";
import { App } from "./shell/app.js";
import "uplot/dist/uPlot.min.css";
import "./styles/theme.css";
import "./styles/layout.css";
import "./styles/controls.css";
import "./styles/dialog.css";
import "./styles/data.css";
import "./styles/tables.css";
import "./styles/charts.css";
import "./styles/phone.css";

render(<App />, document.body);
