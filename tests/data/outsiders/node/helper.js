exports.choose = ({ type, legal }) => legal[type === "play" ? 1 : 0];
