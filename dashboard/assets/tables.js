// What the grids of components/tables.py call.
"use strict";

window.dashAgGridFunctions = {
  keepOrder: () => 0, // the rows come sorted
  sortOnServer({ api, source }, name) {
    if (source !== "uiColumnSorted") return;
    const { colId, sort } = api.getColumnState().find((column) => column.sort);
    const values = { [`${name}.sort`]: (sort === "desc" ? "-" : "") + colId, [`${name}.page`]: "" };
    bibclust.go(bibclust.address(location.href, values));
  },
  // A cell holds Dash components, as a page does. A text becomes a text node, never markup.
  drawCell({ value }) {
    const draw = (node) => {
      if (!node?.namespace) return node;
      const { children, ...props } = node.props;
      return React.createElement(window[node.namespace][node.type], { ...props, setProps() {} }, ...[children].flat().map(draw));
    };
    return React.createElement(React.Fragment, null, ...[value].flat().map(draw));
  },
};
