import "./styles/theme.css";
import "./styles/base.css";
import "./styles/parts.css";
import { mount } from "svelte";
import App from "./App.svelte";

mount(App, { target: document.body });
