<root BTCPP_format="4"><TreeNodesModel><Condition ID="IsDocked"/></TreeNodesModel></root>
