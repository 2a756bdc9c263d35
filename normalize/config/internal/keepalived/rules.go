package keepalived

import "github.com/steady/steady/normalize/config/internal/order"

// The kinds of statement that may move, in the order of canonical text.
const (
	kindEntry order.Group = iota + 1
	kindScript
	kindInstance
)

// lists says how to place the statements in a block of each name. In any other block they are pinned.
var lists = map[string]func([]*statement){
	"track_interface":   placeByName,
	"track_script":      placeByName,
	"unicast_peer":      placePeers,
	"virtual_ipaddress": placeAddresses,
	"virtual_server":    placeRealServers,
}

// evenSchedulers give real servers shares that ignore their order.
var evenSchedulers = []string{"rr", "wrr"}

// sharedState lists the settings by which an instance makes interfaces, routes or rules that others may meet.
var sharedState = []string{"use_ipvlan", "use_vmac", "use_vmac_addr", "virtual_routes", "virtual_rules"}

// How many addresses fit one advert, on a link with an MTU of at least 1280.
const (
	maxAdvertised4 = 255
	maxAdvertised6 = 76
)
