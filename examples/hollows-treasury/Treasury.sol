// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Takes entry fees for The Hollows, and counts them for each wallet. It has not
/// been audited. Its owner and its fee can never change, and it gives no refunds.
contract Treasury {
    address public immutable owner;
    uint256 public immutable entryFee;

    /// How many agents a wallet has ever paid for.
    mapping(address => uint256) public getAgentEntries;

    event Entered(address indexed wallet, uint256 entries);

    constructor(uint256 fee) {
        require(fee > 0, "the fee must be above 0");
        owner = msg.sender;
        entryFee = fee;
    }

    /// Pays for one agent.
    function enter() public payable {
        require(msg.value == entryFee, "send exactly the entry fee");
        emit Entered(msg.sender, ++getAgentEntries[msg.sender]);
    }

    /// A plain transfer counts too. It needs more than the usual 21,000 gas.
    receive() external payable {
        enter();
    }

    /// Sends the owner all that has been paid.
    function withdraw() external {
        require(msg.sender == owner, "only the owner may withdraw");
        (bool sent,) = owner.call{value: address(this).balance}("");
        require(sent, "the owner refused the money");
    }
}
