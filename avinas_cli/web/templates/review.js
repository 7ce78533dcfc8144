// The viewer alone, for a person's own match.
const inLogOrder = matches;
const drawPage = () => drawViewer(chosen());

prepareViewer();
await drawPage();
byId("viewer").focus({ preventScroll: true });
