// The viewer alone, for a person's own match.
import { chosen, whenChosen } from "./address.js";
import { byId } from "./dom.js";
import { drawViewer, prepareViewer } from "./viewer.js";

whenChosen(drawViewer);
prepareViewer();
await drawViewer(chosen());
byId("stage").scrollIntoView();
byId("status").scrollIntoView({ block: "nearest" });
byId("viewer").focus({ preventScroll: true });
