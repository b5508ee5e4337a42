// The transport of a notebook, which is anywidget's model.

export default {
  render({ model, el }) {
    const board = mount(el, (message) => model.send(message));
    // Hide the cell's static picture of the board, which is only for a notebook with no kernel.
    element(el, "style", {}, `.${model.get("_picture_class")} { display: none }`);
    const showView = () => board.receive({ view: model.get("_view") });
    model.on("change:_view", showView);
    model.on("msg:custom", board.receive);
    showView();
    return () => {
      board.close();
      model.off("change:_view", showView);
      model.off("msg:custom", board.receive);
    };
  },
};
