export const STYLE = `
:root { color-scheme: light dark; --page: #f4f4f2; --card: #fff; --ink: #1d1f23; --faint: #666b74; --line: #dcdde0;
  --bad: #c62f2f; --good: #1f7a45; --warn: #946200; --accent: #2f5fd0; --mono: ui-monospace, Menlo, Consolas, monospace; }
@media (prefers-color-scheme: dark) { :root { --page: #15171a; --card: #1e2126; --ink: #e6e7ea; --faint: #9aa0aa;
  --line: #353941; --bad: #ff7a70; --good: #5fcf8d; --warn: #e8b84a; --accent: #7da2ff; } }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0 auto; max-width: 1500px; padding: 20px; background: var(--page); color: var(--ink);
  font: 14px/1.45 system-ui, sans-serif; }
header { display: flex; flex-wrap: wrap; gap: 12px; justify-content: space-between; align-items: center; margin-bottom: 16px; }
h1 { margin: 0; font-size: 20px; overflow-wrap: anywhere; }
h2 { margin: 0; font-size: 14px; overflow-wrap: anywhere; }
h3 { margin: 0 0 6px; font-size: 12px; }
header p, h3, th, figcaption, summary span, .hint, .legend, .note { color: var(--faint); }
header p { margin: 0; }
.note { margin: 0 0 8px; white-space: pre-wrap; overflow-wrap: anywhere; }
button, input[type=search] { padding: 5px 11px; border: 1px solid var(--line); border-radius: 6px; background: var(--card);
  color: inherit; font: inherit; }
button, summary { cursor: pointer; }
button[aria-pressed=true] { border-color: var(--accent); background: var(--accent); color: var(--card); }

.case { --tone: var(--good); margin-bottom: 6px; padding: 0 14px; border: 1px solid var(--line);
  border-left: 4px solid var(--tone); border-radius: 6px; background: var(--card); }
.case[open] { margin-bottom: 14px; padding-bottom: 12px; }
.failed, .error, .missing { --tone: var(--bad); }
.updated, .written { --tone: var(--accent); }
summary { display: flex; gap: 10px; align-items: baseline; padding: 8px 0; }
summary span { margin-left: auto; text-align: right; }
.status, .warned { flex: none; min-width: 62px; color: var(--tone); font-size: 11px; letter-spacing: .05em; text-transform: uppercase; }
.reason, .warning { margin: 0 0 4px; color: var(--tone); white-space: pre-wrap; overflow-wrap: anywhere; }
.warning, .warned { color: var(--warn); }

.bar { display: flex; flex-wrap: wrap; gap: 8px 16px; align-items: center; margin: 10px 0; }
.modes { display: flex; flex-wrap: wrap; gap: 4px; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 12px; margin: 0 0 0 auto; padding: 0; list-style: none; font-size: 12px; }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 4px; outline: 1px solid var(--line); }
.stage { display: grid; gap: 10px; grid-template-columns: repeat(3, minmax(0, 1fr)); outline: none; }
figure { margin: 0; }
figcaption { overflow: hidden; font-size: 12px; text-overflow: ellipsis; white-space: nowrap; }
.frame { position: relative; overflow: hidden; max-width: calc(70vh * var(--aspect, 1)); }
.frame, canvas { background: repeating-conic-gradient(#8a8a8a 0 25%, #777 0 50%) 0 0 / 16px 16px; }
img { display: block; width: 100%; height: auto; }
img.enlarged { image-rendering: pixelated; }
.viewer .frame { cursor: crosshair; }
.marked .frame::after { content: ""; position: absolute; left: var(--x); top: var(--y); width: 16px; height: 16px;
  translate: -50% -50%; border: 1px solid #fff; outline: 1px solid #000; pointer-events: none; }
.stage:not([data-mode=side]) { grid-template-columns: minmax(0, calc(70vh * var(--aspect))); justify-content: center; }
.stage:not([data-mode=side]) figure { grid-area: 1 / 1; }
[data-mode=slider] .heat, [data-mode=flicker] .heat, [data-mode=heat] figure:not(.heat) { display: none; }
[data-mode=slider] .actual figcaption { margin-left: 50%; text-align: right; }
[data-mode=slider] .expected figcaption { margin-right: 50%; }
[data-mode=slider] .frame { cursor: ew-resize; touch-action: pan-y; }
[data-mode=slider] .actual .frame { clip-path: inset(0 0 0 var(--split, 50%)); }
[data-mode=slider] .actual .frame::before { content: ""; position: absolute; inset: 0 auto 0 var(--split, 50%); width: 2px; background: #fff; }
[data-mode=flicker] figure { animation: flicker 1s step-end infinite; }
[data-mode=flicker] .actual { animation-delay: -.5s; }
@keyframes flicker { 50% { opacity: 0; } }

.panels { display: flex; flex-wrap: wrap; gap: 16px 32px; margin-top: 14px; }
.lenses { display: flex; gap: 6px; }
canvas { width: 120px; height: 120px; }
table { border-collapse: collapse; font: 12px/1.55 var(--mono); }
th { padding: 0 10px 0 0; font-weight: 400; text-align: left; vertical-align: top; white-space: nowrap; }
.values { width: 100%; margin-top: 6px; }
.values td { text-align: right; }
.values th { max-width: 120px; overflow: hidden; text-overflow: ellipsis; }
.changed { color: var(--bad); font-weight: 700; }
.hint { margin: 4px 0 0; font-size: 12px; }
.histogram th, .histogram td { text-align: right; }
.histogram td:nth-child(2) { width: 140px; padding-right: 8px; }
.histogram i { display: block; height: 11px; background: var(--accent); }
.replay { display: flex; gap: 10px; align-items: center; margin-top: 12px; }
code { flex: 1; padding: 6px 10px; border-radius: 6px; background: var(--page); font: 12px/1.5 var(--mono); overflow-wrap: anywhere; }
`;
