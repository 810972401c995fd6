var S={turnsPerSecond:2};var _=class{constructor(e,t=()=>{}){this.size=e;this.onMove=t;this.centre=[e[0]/2,e[1]/2]}size;onMove;zoom=1;centre;#e=[1,1];get scale(){return this.zoom*Math.min(this.#e[0]/this.size[0],this.#e[1]/this.size[1])}aim(e,t){this.#e=t,this.centre=z(n=>{let s=Math.min(this.size[n],t[n]/this.scale)/2;return Math.max(s,Math.min(this.size[n]-s,this.centre[n]))}),e.translate(t[0]/2,t[1]/2),e.scale(this.scale,this.scale),e.translate(-this.centre[0],-this.centre[1]),e.beginPath(),e.rect(0,0,...this.size),e.clip(),e.imageSmoothingEnabled=!1}onBoard(e){return z(t=>this.centre[t]+(e[t]-this.#e[t]/2)/this.scale)}zoomBy(e,t=z(n=>this.#e[n]/2)){let n=this.onBoard(t);this.zoom=Math.max(1,Math.min(24,this.zoom*e));let s=this.onBoard(t);this.centre=z(r=>this.centre[r]+n[r]-s[r]),this.onMove()}panBy(e){this.centre=z(t=>this.centre[t]-e[t]/this.scale),this.onMove()}approach(e,t){this.centre=z(n=>this.centre[n]+(e[n]-this.centre[n])*t)}listen(e,t){let n=new Map,s=()=>{let[r,a]=n.values();return Math.hypot(r[0]-a[0],r[1]-a[1])||1};e.onwheel=r=>{if(!r.ctrlKey&&!t())return;r.preventDefault();let a=Math.max(-1,Math.min(1,r.deltaY/(r.deltaMode?3:100)));this.zoomBy(1.3**-a,[r.offsetX,r.offsetY])},e.ondblclick=r=>{this.zoomBy(this.zoom>1?0:4,[r.offsetX,r.offsetY])},e.onpointerdown=r=>{e.setPointerCapture(r.pointerId),n.set(r.pointerId,[r.offsetX,r.offsetY])},e.onlostpointercapture=r=>n.delete(r.pointerId),e.onpointermove=({pointerId:r,offsetX:a,offsetY:l})=>{let[o,d]=[n.get(r),[a,l]];if(!o||!d)return;let u=n.size>1&&s();n.set(r,d),u&&this.zoomBy(s()/u,d),this.panBy(z(p=>(d[p]-o[p])/n.size))}}};function z(i){return[i(0),i(1)]}var D="#12161c",ct="#56b4e9 #e69f00 #cc79a7 #f0e442 #00b888 #ffffff #e8590c #3b7dd8 #a0a0a0 #b39dff",Me=["circle","square","diamond","triangle"],dt={square:4,diamond:4,triangle:3,hexagon:6,star:10},Te=ct.split(" "),R=i=>Te[i%Te.length],Z=i=>Me[i%Me.length];function j(i,e,[t,n],s){if(e==="circle"){i.moveTo(t+s,n),i.arc(t,n,s,0,2*Math.PI);return}let r=dt[e];for(let a=0;a<r;a++){let l=2*Math.PI*(a+(e==="square"?.5:0))/r,o=e==="star"?a%2?.65:1.4:.85+1.5/r,[d,u]=[Math.sin(l)*s*o,-Math.cos(l)*s*o];i[a?"lineTo":"moveTo"](t+d,n+u)}i.closePath()}function G(i,e,t,n){i.beginPath();for(let s of e)i.lineTo(...s);i.strokeStyle=t,i.lineWidth=n,i.stroke()}function Ee(i,[e,t],n,s){for(let r of[n,-n]){let a=[[e-n,t-r],[e+n,t+r]];G(i,a,s,n/2)}}function Q(i,e,t,n,s="#fff"){i.save(),i.translate(...t),i.scale(n/16,n/16),Object.assign(i,{textAlign:"center",textBaseline:"middle",lineJoin:"round"}),Object.assign(i,{font:"600 16px system-ui, sans-serif",lineWidth:4}),Object.assign(i,{strokeStyle:D,fillStyle:s}),i.strokeText(e,0,1),i.fillText(e,0,1),i.restore()}function c(i,e,...t){let n=document.createElement(i);return e&&(n.className=`lv-${e}`),b(n,...t)}function b(i,...e){return i.replaceChildren(...e.filter(t=>!!t)),i}function T(i,e,t){let n=Object.assign(c("button","button",i),{type:"button",title:e,onclick:t});return n.ariaLabel=e,n}function P(i){let[e,t]=["svg","path"].map(n=>document.createElementNS("http://www.w3.org/2000/svg",n));return e.setAttribute("viewBox","0 0 16 16"),t.setAttribute("d",i),e.append(t),e}function L(i){let e=i.className.startsWith("lv-"),t=e?devicePixelRatio:1,n=e?i.clientWidth:i.width,s=e?i.clientHeight:i.height,[r,a]=[n,s].map(o=>Math.round(o*t));(i.width!==r||i.height!==a)&&Object.assign(i,{width:r,height:a});let l=i.getContext("2d");return l.reset(),l.scale(t,t),l.fillStyle=D,l.fillRect(0,0,n,s),{pen:l,width:n,height:s}}function A(i,e,t){let n=0,s=()=>{n||=requestAnimationFrame(()=>{n=0,t()})},r=new ResizeObserver(s);return r.observe(i),e.addEventListener("abort",()=>{r.disconnect(),cancelAnimationFrame(n)}),s}var ut=40;function Oe(i){let{note:e,marks:t}=Object(i),n=e===void 0&&t===void 0?i:e;return typeof n=="string"?n:JSON.stringify(n,null,1)??""}function Le(i,e,t,n,s){let{marks:r}=Object(e);for(let a of Array.isArray(r)?r:[]){let{at:l,to:o,radius:d,text:u,color:p}=Object(a);if(!Pe(l))continue;let m=typeof p=="string"&&CSS.supports("color",p)?p:s,[f,g]=t(l),h=t([l[0]+(Number.isFinite(d)?Number(d):0),l[1]]),v=Math.hypot(h[0]-f,h[1]-g)||Math.max(.7,6/n);if(Pe(o)){let[w,x]=t(o,l),M=Math.atan2(x-g,w-f),y=k=>[w-Math.cos(M+k)*9/n,x-Math.sin(M+k)*9/n];G(i,[[f,g],[w,x],y(.5),[w,x],y(-.5)],m,1.5/n)}else i.beginPath(),j(i,"circle",[f,g],v),Object.assign(i,{strokeStyle:m,lineWidth:1.5/n}).stroke();typeof u=="string"&&Q(i,u.slice(0,ut),[f,g-v-8/n],12/n,m)}}function Pe(i){return Array.isArray(i)&&i.length===2&&i.every(Number.isFinite)}function O(i,e=""){let t=JSON.stringify(i)??"";if(t.length<=60||typeof i!="object"||!i||Array.isArray(i)&&i.every(r=>JSON.stringify(r).length<16))return t;let n=`${e} `,s=Array.isArray(i)?i.map(r=>e?JSON.stringify(r):O(r,n)):Object.entries(i).map(([r,a])=>`${JSON.stringify(r)}: ${O(a,n)}`);return`${t[0]}
${n}${s.join(`,
${n}`)}
${e}${t.at(-1)}`}var pt=24,K=class{constructor(e,t){this.playback=e;let n=S.size?.(e.outline.map)??[4,3];if(this.camera=new _(n,()=>this.repaint()),this.element.style.aspectRatio=n.join("/"),this.#e.role="img",this.#e.ariaLabel=`The board ${e.outline.map.id}`,this.repaint=A(this.#e,t,()=>this.#s()),S.draw)this.element.append(this.#e,this.#n),e.on("moment tween",()=>this.#s());else{let s=this.element.appendChild(c("pre","text"));e.on("moment",()=>{s.textContent=O(e.moment?.eye?.view??e.moment?.frames[0])})}}playback;element=c("div","board");camera;showsMarks=!0;follows=!1;repaint;#e=c("canvas","canvas");#n=c("div","tip");#t;listen(e){this.camera.listen(this.#e,e);let t=n=>{this.#t=n,this.repaint()};this.#e.onmousemove=({offsetX:n,offsetY:s})=>t([n,s]),this.#e.onmouseleave=()=>t()}follow(e){this.follows=e;let t=e?Math.max(...this.camera.size)/pt:1;this.camera.zoomBy(t/this.camera.zoom)}#s(){try{this.#i()}catch(e){this.#n.textContent=`The game's painter failed: ${e}`}}#i(){let{moment:e,progress:t,outline:n,isPlaying:s}=this.playback;if(!e||!this.#e.clientWidth||!this.#e.clientHeight)return;let{pen:r,width:a,height:l}=L(this.#e),[o,...d]=e.frames,u=e.eye&&{...e.eye,action:e.eye.record.action},p={board:n.map,frame:o,earlier:d,progress:t,eye:u,scale:1},m=this.follows&&S.focus?.(p);m&&this.camera.approach(m,s?.08:1),this.camera.aim(r,[a,l]),p.scale=this.camera.scale,r.save(),S.draw?.(r,p),r.restore();let f=(h,v)=>S.place?.(h,n.map,v)??h;for(let[h,v]of this.showsMarks?e.notes.entries():[])Le(r,v,f,p.scale,R(h));let g=this.#t&&S.describe?.(this.camera.onBoard(this.#t),p);this.#n.textContent=g??"",this.#e.style.touchAction=this.camera.zoom>1?"none":"pan-y"}};var mt=new Map([["never_joined","did not join in time"],["exited","crashed or exited"],["strikes","had too many strikes"],["silent","stopped answering"],["over_budget","sent more than a match allows"],["out_of_time","ran out of time"],["illegal_move","made an illegal move"],["no_move","made no move"],["resigned","resigned"],["abandoned","left the game"]]);function W({seats:i,lastTurn:e},t){let{forfeit:n,forfeit_tick:s,forfeit_detail:r,stop:a}=i[t],l=typeof a=="string"&&a.slice(0,40),o=l?` (${l})`:"";if(!n){let p={seat:t,turn:e,brief:`stopped: ${l}`};return l?{...p,cause:`was stopped${o}`}:void 0}let d=String(n).slice(0,40),u=r?`: ${String(r).slice(0,400)}`:"";return{seat:t,turn:Math.min(s??0,e),brief:`forfeit: ${d}${o}`,cause:`${mt.get(d)??`forfeited (${d})`}${o}${u}`}}function V(i){return i.seats.flatMap((e,t)=>W(i,t)??[])}var _e="button,select,summary",ht=[" ","?"];function Re(i,e,t){let n=null;i.addEventListener("pointerdown",({target:s})=>{n=s.closest(_e)}),i.addEventListener("focusout",({target:s})=>{s===n&&document.activeElement!==n&&(n=null)}),i.tabIndex=0,i.onkeydown=s=>{let[r,a]=[s.key.toLowerCase(),s.target];if(r==="escape"&&t())return s.preventDefault();let l=a!==n&&a.matches(r===" "?_e:"select"),o=s.ctrlKey||s.metaKey||s.altKey;l||o||!Object.hasOwn(e,r)||(s.preventDefault(),a===n&&i.focus({preventScroll:!0}),(!s.repeat||!ht.includes(r))&&e[r](s.shiftKey?10:1))}}var fe=[.1,.25,.5,1,2,4,8,16,32],C={play:"M4 2l10 6-10 6z",pause:"M3 2h4v12H3zM9 2h4v12H9z",back:"M3 3h2v10H3zM13 3v10L6 8z",forward:"M11 3h2v10h-2zM3 3v10l7-5z",event:"M1 4l5 4-5 4zM11 3l4 5-4 5-4-5z",theme:"M8 1a7 7 0 100 14A7 7 0 008 1zm0 1.5a5.5 5.5 0 010 11z",follow:"M7 0h2v4H7zM7 12h2v4H7zM0 7h4v2H0zM12 7h4v2h-4zM8 6a2 2 0 100 4 2 2 0 000-4z",fit:"M2 2h5v2H4v3H2zM9 2h5v5h-2V4H9zM2 9h2v3h3v2H2zM12 9h2v5H9v-2h3z"};function Ae({root:i,playback:e,help:t},n,s){let r=y=>{let k=V(e.outline).map(({turn:E})=>E);e.seek(s.eventBeside(e.turn,y,k)??e.turn)},a=()=>fe.find(y=>y>e.speed)??e.speed,l=()=>fe.findLast(y=>y<e.speed)??e.speed,o={" ":()=>e.toggle(),arrowleft:y=>e.step(-y),arrowright:y=>e.step(y),home:()=>e.seek(e.first),end:()=>e.seek(e.last),"[":()=>r(-1),"]":()=>r(1),arrowup:()=>e.setSpeed(a()),arrowdown:()=>e.setSpeed(l()),"+":()=>n.camera.zoomBy(1.5),"=":()=>n.camera.zoomBy(1.5),"-":()=>n.camera.zoomBy(.6666666666666666),0:()=>p(!1),f:()=>p(!n.follows),v:()=>e.setSeat((e.seat??-1)+1),m:()=>Object.assign(n,{showsMarks:!n.showsMarks}).repaint(),t:()=>gt(i),"?":()=>t.toggle()},d=(y,k,E)=>T(y,k,()=>o[E](1));Re(i,o,()=>{let y=t.isOpen;return t.toggle(!1),y});let u=d(P(C.follow),"Follow the fighting","f"),p=y=>{n.follow(y),u.ariaPressed=String(y)},m=[d("+","Zoom in","+"),d("\u2212","Zoom out","-")],f=d(P(C.fit),"Fit the board","0"),g=S.draw&&c("div","zoom",...m,f,S.focus&&u),h=d("","Play"," "),v=c("span","clock"),w=[...new Set([...fe,e.speed])].sort((y,k)=>y-k),x=c("select","button",...w.map(y=>new Option(`${y}\xD7`,`${y}`)));return x.ariaLabel="Speed",x.onchange=()=>e.setSpeed(Number(x.value)),e.on("moment state",()=>{let y=e.isPlaying?"Pause":"Play";(h.title!==y||!h.firstChild)&&(b(h,P(e.isPlaying?C.pause:C.play)),Object.assign(h,{title:y,ariaLabel:y})),x.value!==`${e.speed}`&&(x.value=`${e.speed}`),v.textContent=ft(e)}),{buttons:c("div","controls",h,d(P(C.back),"Step back","arrowleft"),d(P(C.forward),"Step forward","arrowright"),d(P(C.event),"Next event","]"),x,v,d(P(C.theme),"Light or dark","t"),d("?","Keys and legend","?")),camera:g}}function ft({turn:i,last:e,outline:t}){let n=Math.floor(i*(t.settings?.step_ms??0)/1e3),s=`${Math.floor(n/60)}:${String(n%60).padStart(2,"0")}`;return[`${i} / ${e}`,t.settings?.step_ms&&s,t.isLive&&"live"].filter(Boolean).join(" \xB7 ")}function gt(i){let e=matchMedia("(prefers-color-scheme: dark)").matches?"dark":"light";i.dataset.theme=(i.dataset.theme??e)==="dark"?"light":"dark"}var vt=/^[a-z][a-z0-9_-]*$/;function Ce(i,e){return(i.outline.forks??[]).map(({tick:t,match_id:n,seats:s})=>{let r=Object.assign(c("button","link",`tick ${t}`),{type:"button"});r.onclick=()=>i.step(t-i.turn);let a=s.map(({name:o})=>o).join(" v "),l=e&&t>0&&` Until then: ${a}.`;return c("div","forked","Forked at ",r,` from match ${n}.`,l)})}function Ne(i,e){let{game:t}=i.outline;e??=`leitai play ${vt.test(t)?t:"GAME"} --from replay.json.gz`;let n=c("pre","command"),s=c("p","hint"),r=T("Copy","Copy the command",()=>{i.step((i.moment?.turn??0)-i.turn),getSelection()?.selectAllChildren(n),document.execCommand("copy")&&b(r,"Copied")}),a=c("span","heading","What if"),l=c("div","whatif",c("div","title",a,r),n,s);return i.on("moment state",()=>{let{moment:o,outline:d}=i;l.hidden=d.isLive||!o;let u=o?.turn===d.lastTurn,p=u?"":`${e} --turn ${o?.turn}`;if(s.firstChild&&n.textContent===p)return;n.hidden=r.hidden=u,b(n,p),r.textContent!=="Copy"&&b(r,"Copy"),b(s,u?"The match is over. Step back to play on from an earlier tick.":"Plays on from this tick. Name any bots after the game, one for each seat.")}),l}var H=10;function ge(i,e,t){let n=c("canvas","canvas"),s=c("div","tabs"),r="",a=A(n,t,()=>{let{pen:o,width:d,height:u}=L(n),{first:p,last:m,turn:f}=i,g=k=>H+(k-p)/(m-p||1)*(d-2*H),h=bt(e.series.get(r)??[],p,m,d),v=h.flatMap(([,k])=>k),[w,x]=[Math.min(0,...v),Math.max(1,...v)],M=k=>H+(x-k)/(x-w)*(u-2*H);o.fillStyle="#ffffff22";for(let k of[w,x])o.fillRect(0,M(k),d,1);for(let k of i.outline.seats.keys()){let E=h.map(([U,lt])=>[g(U),M(lt[k])]);G(o,E,R(k),1.5);let q=E.findLast(([U])=>U<=g(f));o.beginPath(),q&&j(o,Z(k),q,3.5),o.fillStyle=R(k),o.fill()}o.fillStyle="#ffffff88",o.fillRect(g(f),0,1,u);let y=x.toLocaleString("en");Q(o,y,[6+3.5*y.length,H],11,"#c5ccd6")}),l=o=>{r=o,n.ariaLabel=`A graph of each seat's ${o}`;for(let d of s.children)d.ariaPressed=String(d.textContent===o);a()};return e.addEventListener("change",()=>{let o=[...e.series.keys()];o.length>s.children.length&&(b(s,...o.map(d=>T(d,`Graph ${d}`,()=>l(d)))),l(r||o[0])),a()}),i.on("moment state",a),n.role="img",n.onpointerdown=n.onpointermove=({buttons:o,offsetX:d})=>{let u=(d-H)/(n.clientWidth-2*H);o&&i.seek(i.first+u*(i.last-i.first))},c("div","graph",s,c("div","plot",n))}function bt(i,e,t,n){let s=[];for(let r=e,a=e;r<=t;r++)i[r]&&(r>=a||r===t)&&(s.push([r,i[r]]),a=r+(t-e)/n);return s}var Y=class extends EventTarget{series=new Map;markers=[];failures=[];done=0;constructor(e){super(),e.onFindings=t=>this.#e(t),e.call("survey")}eventBeside(e,t,n){let s={},r=this.markers.flatMap(({kind:a,turn:l})=>{let o=a!=="raze"&&l-s[a]<=12;return s[a]=l,o?[]:[l]});return r.push(...n),r.sort((a,l)=>a-l),t>0?r.find(a=>a>e):r.findLast(a=>a<e)}#e({samples:e,markers:t,failures:n,done:s}){for(let{turn:r,measures:a}of e)for(let[l,o]of Object.entries(a)){let d=this.series.get(l)??[];d[r]=o,this.series.set(l,d)}this.markers.push(...t),this.failures.push(...n??[]),n?.length&&this.dispatchEvent(new Event("failures")),this.done=s,this.dispatchEvent(new Event("change"))}};function ze(i,e){let t=e.filter(({seat:u})=>u===i.seat),n=i.refusals.map(u=>t.find(p=>yt(p,u))??u),s=t.filter(u=>u.givenTick===i.tick&&!n.includes(u)),r=[...n,...s],a=new Map;for(let{reason:u}of r)a.set(u,(a.get(u)??0)+1);let l=i.record.refused,o=[$e(Object.entries(l?.counts??{}),"by the referee"),$e([...a],"by the rules")],d=[...l?.first??[],...r].map(u=>wt(u,i.tick));return{summary:o.filter(Boolean).join(`
`),lines:d}}function yt(i,e){return["failedTick","actor","reason"].every(t=>i[t]===e[t])}function $e(i,e){let t=i.map(([n,s])=>`${s} ${n}`).join(", ");return t&&`${t} ${e}`}function wt({reason:i,order:e,givenTick:t,failedTick:n},s){let r=t!==void 0&&t!==s?`given on tick ${t}, `:"",a=n===void 0?"":` (${r}failed on tick ${n})`;return`${i} ${JSON.stringify(e)}${a}`}function I(i){let e=c("span","swatch",c("span",Z(i)));return e.style.color=R(i),e}function ve(i,e,t){let n=c("div","seats");for(let s of i.outline.seats.keys()){let[r,a]=[c("span","result"),c("span","numbers")],l=c("span","name",e(s));i.on("moment",()=>{let p=e(s,i.moment?.turn);l.textContent!==p&&b(l,p)});let o=t>0&&c("span","hint",`${s}`),d=t>0&&i.outline.seats[s].human,u=c(t?"button":"div","seat",I(s),o,l,!!d&&c("span","hint","person"),r,a);n.append(u),t&&(Object.assign(u,{type:"button",title:`See as seat ${s} did`}),u.onclick=()=>i.setSeat(i.seat===s?void 0:s),i.on("moment state",()=>{let{moment:p,outline:m}=i;if(!p)return;u.ariaPressed=String(i.seat===s);let f=Object.entries(S.measures?.(p.frame)??{}).slice(0,t);b(a,f.map(([x,M])=>`${x} ${M[s]}`).join(" \xB7 "));let h=p.turn===m.turns&&`rank ${m.ranks?.[s]}`,v=W(m,s),w=v&&v.turn<=p.turn&&v.brief;r.title=w?v.cause:"",b(r,[w,h].filter(Boolean).join(" \xB7 "))}))}return n}function Ie(i,e,t){let[n,s,r]=[1,2,3].map(()=>c("div","facts")),a=c("pre","view"),l=c("details","",c("summary","","The view that it was sent"),a),o=()=>b(a,l.open&&O(i.moment?.eye?.view));l.ontoggle=o;let d=()=>{let u=i.moment?.eye,{summary:p="",lines:m=[]}=u?ze(u,e.failures):{},f=[c("div","warning",B("Refused",p)),c("pre","refused",m.join(`
`))];b(s,...p?f:[])};return e.addEventListener("failures",d),i.on("moment",()=>{let u=i.moment,m=c("p","hint",i.seat===void 0?"Choose a seat to see what its bot saw, and what it did.":"It has had no view yet."),{eye:f,turn:g}=u;b(n,...f?kt(g,f,t,i.outline):[m]),d(),b(r,...xt(u)),l.hidden=!f,o()}),c("div","inspector",n,s,r,l)}function xt({notes:i,notesTick:e,turn:t,eye:n}){let s=i.flatMap((a,l)=>{let o=Oe(a);return o?c("div","note",I(l),c("span","",o)):[]});return[s.length>0&&!n&&e!==t&&c("p","hint",`Notes of tick ${e}`),...s]}function kt(i,e,t,n){let{action:s,action_digest:r,illegal_action:a,strike:l}=e.record,{turn_ms:o,meter:d}=n.settings??{},{startup_us:u,human:p}=n.seats[e.seat],m=n.timeTotals&&He(e.timeUs),f=o&&!p?` of ${o}`:"",g=He(u),h=e.tick===i?"on tick":"was last asked on tick",v=W(n,e.seat),w=r?s:a??void 0;return[c("div","heading",`${t(e.seat,e.tick)} ${h} ${e.tick}`),m&&B("Time",`${m}${f}${d?", metered":""}`),g&&B("Start-up",g),!!l&&c("div","warning",B("Strike",l)),B("Action",c("pre","action",w===void 0?"none":O(w))),v&&v.turn<=i&&c("div","warning",B("Out",v.cause))]}function He(i){return typeof i=="number"?`${(i/1e3).toFixed(3)} ms`:void 0}function B(i,e){return c("div","fact",c("span","hint",i),e)}var St=40;function ee(){if(!Array.isArray(S.legend))return S.legend;let i=S.legend.map(({label:t,draw:n})=>{let s=c("div",n?"entry":"heading",n&&be(n,St),t);return s.style.cssText=n?"display:flex;align-items:center;gap:6px":"grid-column:1/-1",s}),e=c("div","legend",...i);return e.style.cssText="display:grid;grid-template-columns:repeat(auto-fill,minmax(130px,1fr));gap:4px",e}function be(i,e){let t=c("canvas","picture");t.width=t.height=Math.round(e*devicePixelRatio),t.style.cssText=`flex:none;width:${e}px;height:${e}px;border-radius:4px;background:${D}`;let n=t.getContext("2d");return n.scale(t.width,t.width),i(n,e),t}var Be="On the timeline: \u25AE battle  \u25C6 raze  \u2715 strike  ! crash or other forfeit  \u2691 fork",je=2;function Fe(i,e,t,n){let s=c("canvas","canvas"),r=Object.assign(c("input","slider"),{type:"range",ariaLabel:"Tick"}),a=c("div","timeline",s,r,Mt(i,t));r.oninput=()=>i.seek(r.valueAsNumber);let l=A(s,n,()=>{let{pen:o,width:d,height:u}=L(s),{first:p,last:m,turn:f,outline:g}=i,h=M=>je+(M-p)/(m-p||1)*(d-2*je);o.fillStyle="#ffffff24",o.fillRect(0,0,h(f),u);let v=new Map;for(let{kind:M,turn:y,weight:k}of e.markers){let E=3*Math.floor(h(y)/3);M==="battle"&&v.set(E,(v.get(E)??0)+k)}let w=Math.max(...v.values());o.fillStyle="#9aa7b8";for(let[M,y]of v)o.fillRect(M,u,2,-3-(u-14)*Math.sqrt(y/w));let x=new Set;for(let{kind:M,turn:y}of e.markers){let k=`${M} ${Math.round(h(y)/4)}`;M==="battle"||x.has(k)||(x.add(k),o.beginPath(),M==="strike"?Ee(o,[h(y),u-6],3,"#ff7b5c"):j(o,"diamond",[h(y),7],3.5),o.fillStyle="#f0e442",o.fill())}o.fillStyle="#5fd6a4";for(let{tick:M}of g.forks??[])o.fillRect(h(M)-1,0,2,u),o.fillRect(h(M),0,9,7);o.fillStyle="#ff5c5c";for(let M of V(g))o.fillRect(h(M.turn)-1,0,2,u);o.fillStyle="#ffffff66",e.done<1&&o.fillRect(0,0,h(e.done*g.lastTurn),1)});return e.addEventListener("change",()=>{a.ariaBusy=String(e.done<1),l()}),i.on("moment state",()=>{Object.assign(r,{min:i.first,max:i.last,value:i.turn}),l()}),a}function Mt(i,e){let t=c("div","forfeits"),n="";return i.on("moment state",()=>{let{first:s,last:r,outline:a}=i,l=V(a).filter(({turn:o})=>s<=o&&o<=r);if(n!==JSON.stringify(l)){n=JSON.stringify(l);let o=[...new Set(l.map(({turn:d})=>d))].map(d=>{let u=l.filter(f=>f.turn===d),p=u.map(({seat:f,cause:g})=>`Tick ${d}: ${e(f,d)} ${g}`),m=T("!",p.join(`
`),()=>i.step(d-i.turn));return m.style.cssText=`--turn: ${d}; background: ${R(u[0].seat)}`,m});b(t,...o)}t.style.cssText=`--first: ${s}; --turns: ${r-s||1}`}),t}var Tt=[["Space","play or pause"],["\u2190 \u2192","step; with Shift, ten ticks"],["Home End","first or last tick"],["[ ]","last or next event"],["\u2191 \u2193","faster or slower"],["+ \u2212 0","zoom in, out, or to fit; or use the wheel, and drag"],["F","follow the fighting"],["V","see as the next seat did"],["M","bots' marks"],["T","light or dark"],["? Esc","open or close this help"]],te=class{constructor(e){this.onToggle=e}onToggle;element=Object.assign(c("div","help"),{hidden:!0});get isOpen(){return!this.element.hidden}toggle(e=!this.isOpen){e!==this.isOpen&&(this.element.firstChild||this.#e(),this.element.matches(":focus-within")&&this.element.closest(".leitai-viewer")?.focus({preventScroll:!0}),this.element.hidden=!e,this.onToggle?.(e))}#e(){let e=Tt.map(([n,s])=>c("div","key",c("kbd","",n),s)),t=[Be,ee()].map(n=>c("div","part",n));this.element.append(T("\u2715","Close the help",()=>this.toggle(!1)),...e,...t)}};var ne=class extends EventTarget{constructor(t,n,s,r){super();this.source=t;this.outline=n;this.settings=s;this.life=r;this.speed=Number(s.speed)>0?Number(s.speed):1,this.seat=n.seats[s.seat??-1]&&Number(s.seat),this.seek(s.turn??this.first)}source;outline;settings;life;moment;progress=1;isPlaying=!1;speed;seat;turn=0;#e;#n=!1;#t=!1;#s=0;get first(){return ye(this.settings.from??0,0,this.last)}get last(){return ye(this.settings.to??this.outline.lastTurn,0,this.outline.lastTurn)}on(t,n){for(let s of t.split(" "))this.addEventListener(s,n)}async seek(t){if(this.turn=ye(t,this.first,this.last),this.#e=t>this.last?t:void 0,this.#s++,this.#t=!0,this.#a("state"),!this.#n){for(this.#n=!0;this.#t;)this.#t=!1,this.#o(await this.#r(this.turn),1);this.#n=!1,this.isPlaying&&this.#c(this.#s)}}step(t){this.isPlaying=!1,this.seek(this.turn+t)}play(){this.isPlaying=!0,this.seek(this.turn>=this.last&&!this.#i?this.first:this.turn)}toggle(){this.isPlaying?this.step(0):this.play()}setSpeed(t){this.speed=t,this.#a("state")}setSeat(t){this.seat=this.outline.seats[t??-1]&&t,this.seek(this.turn)}grow(t){let n=this.turn===this.last;this.outline=t,n&&!this.isPlaying?this.seek(this.#e??this.turn):this.#a("state")}get#i(){return this.outline.isLive&&this.turn!==this.settings.to}get#l(){return this.speed*this.settings.turnsPerSecond}async#c(t){let n=()=>t===this.#s&&!this.life.aborted,s=()=>{let a=Math.ceil(this.#l/25);return this.turn<this.last?this.#r(Math.min(this.turn+a,this.last)):this.settings.loops&&!this.#i?this.#r(this.first):void 0},r=performance.now();for(let a=s();n()&&(a||this.#i);){let l=await(a??Ue().then(()=>{}));if(!n())return;let o=l?l.turn-this.turn:0;if(this.turn+=o,a=s(),!l)continue;let d=Math.max(1,o)/this.#l*1e3;r=Math.max(r,performance.now()-d/2)+d;let u=o===1&&(l.eye?.tick??l.turn)===l.turn;this.#o(l,u?0:1);do{if(await Ue(),!n())return;u&&(this.progress=Math.max(0,Math.min(1,1-(r-performance.now())/d))),this.#a("tween")}while(performance.now()<r);a??=s()}n()&&this.step(0)}#r(t){return this.source.call("moment",t,this.seat)}#o(t,n){this.moment=t,this.progress=n,this.#a("moment")}#a(t){this.dispatchEvent(new Event(t))}};function ye(i,e,t){return Math.max(e,Math.min(t,Math.round(Number(i))||0))}function Ue(){return new Promise(requestAnimationFrame)}var we="",De='(()=>{var S={turnsPerSecond:2};function A({forks:r},e){return r?.find(t=>e<t.tick)}var m=class extends Error{};var w=typeof leitaiEngine>"u"?void 0:leitaiEngine.digest;function h(r,e){try{return JSON.parse(leitaiEngine.invoke(r,JSON.stringify(e)))}catch(t){let{payload:n,message:s}=t;throw new m(`The game cannot play this replay. ${n?.message??s}`)}}var d=40,G=100,X=12,v=class{constructor(e){this.replay=e}replay;#e=new Map;#t=new Map;#n;around(e){let t=[e,e-1,e-2,e-3].filter(i=>i>=0),n=t.findLast(i=>!this.#t.has(i));if(n!==void 0){let i=this.#t.has(n-1),o=Math.min(e+(i?X:0),this.replay.deltas.length);for(let[a,u]of this.range(n,o).entries())this.#t.set(n+a,u)}let s=t.map(i=>this.#t.get(i));for(let i of[...this.#t.keys()].slice(0,-G))this.#t.delete(i);return s}range(e,t){if(this.replay.decoded)return this.replay.decoded.frames.slice(e,t+1);for(let s=d;s<e&&this.#n;s+=d)this.#e.has(s)||this.#s(s,s);let n=[];for(;e+n.length<=t;)n.push(...this.#s(e+n.length,t));return n}state(e){let t={...this.#r(e,e),turn:e};return h("replay-decode",t).wave_state}#s(e,t){let n=h("replay-decode",{...this.#r(e,t),from:e,to:t});if(!n.frames?.length)throw new m(`The game gives no frame for turn ${e}.`);return n.checkpoint&&(this.#n=[n.to,n.checkpoint],n.to%d===0&&this.#e.set(n.to,n.checkpoint)),n.frames}#r(e,t){let n=e-e%d;for(;n>0&&!this.#e.has(n);)n-=d;let s=this.#e.get(n);this.#n&&n<this.#n[0]&&this.#n[0]<=e&&([n,s]=this.#n);let{deltas:i,ticks:o,private:a,...u}=this.replay;return{payload:{...u,deltas:i.slice(n,t)},checkpoint:s}}};var Q="leitai-replay/1",M="This is not a Leitai replay. Open a file that `leitai play` wrote.",E="This replay is cut short or damaged. Fetch it again.";async function P(r){let e=await N(r);if(!String(e?.format).startsWith("leitai-replay/")||!e)throw new m(M);if(e.format!==Q)throw new m("This replay needs a newer viewer.");if(w?e.engine_digest!==w:!e.decoded){let u=String(e.engine_digest).slice(0,19);throw new m(`This replay is of another game or version (engine ${u}\\u2026), which this viewer would draw wrongly. Open it with \\`leitai view\\`.`)}let{seats:t,deltas:n,ticks:s,map:i,turns:o=0}=e;if(!([t,n,s].every(Array.isArray)&&s.every(Array.isArray))||!i||!t.every(Boolean)||Math.min(n.length,s.length)<o)throw new m(E);return e}async function L(r){let e=await N(r),t=e?.map??e;if(!t?.players||!w)throw new m("This is not a board that can be drawn.");return{game:"",engine_digest:w,seed:0,map:t,...{seats:[],deltas:[],ticks:[],turns:0}}}function B(r,e){let{deltas:t=[],ticks:n=[],private:s=[],...i}=JSON.parse(e);r.deltas=r.deltas.concat(t),r.ticks=r.ticks.concat(n);for(let[o,{notes:a}]of s.entries())Object.assign(r.private?.[o]?.notes??{},a);Object.assign(r,i)}async function N(r){if(!(r instanceof Blob||r instanceof ArrayBuffer||ArrayBuffer.isView(r))&&typeof r!="string")return r;let t=new Blob([r]),n=await t.slice(0,200).text(),s=n.startsWith("");try{let i=new DecompressionStream("gzip");return await new Response(s?t.stream().pipeThrough(i):t).json()}catch{throw new m(s||n.includes("leitai-replay/")?E:M)}}function j(r,e,t,n){let{ticks:s,settings:i}=r,o=[];if(!i?.orders?.refusals)return o;let a=s.findIndex((p,c)=>c>n&&p[t]);if(a<0){let p=Math.ceil((i.tick_ms??0)/i.step_ms)||1;a=Math.min(s.length,n+p)}let u=V(r,t,n);for(let p=n;p<a;p++)for(let c of C(r,e,t,p)){let{index:f,reason:F,...K}=c,q=typeof f=="number"?{order:u[f]}:{failedTick:p};o.push({reason:String(F),order:K,actor:I(r,c),...q})}return o}var _=class{constructor(e,t){this.replay=e;this.views=t;this.#t=e.seats.map(()=>new Map)}replay;views;#e=0;#t;next(e){let t=Math.min(this.#e+e,this.replay.ticks.length);if(this.#e>=t||!this.replay.settings?.orders?.refusals)return;let n=[];for(;this.#e<t;this.#e++)for(let s of this.#t.keys())n.push(...this.#n(s,this.#e));return n}#n(e,t){let[n,s]=[this.replay,this.#t[e]],i=C(n,this.views,e,t);for(let[o,a]of V(n,e,t).entries())i.some(u=>u.index===o)||s.set(I(n,a),{givenTick:t,order:a});return i.flatMap(o=>{let a=I(n,o),u=typeof o.index!="number"&&s.get(a);return u?{seat:e,actor:a,reason:String(o.reason),failedTick:t,...u}:[]})}};function C({settings:r},e,t,n){let s=Object(e.of(t,n+1))[r?.orders?.refusals??""];return Array.isArray(s)?s.map(Object):[]}function V({ticks:r},e,t){let n=r[t][e]?.action;return Array.isArray(n)?n:[]}function I({settings:r},e){return Object(e)[r?.orders?.actor??""]}var Z=4,y=class{constructor(e,t){this.replay=e;this.frames=t}replay;frames;#e=Number.POSITIVE_INFINITY;#t="";#n;of(e,t){if(this.replay.decoded)return this.replay.decoded.views[t]?.[e];if(this.#n?.tick!==t){this.#s(t);let{views:n}=h("observe",{wave_state:this.#t});this.#n={tick:t,views:n}}return this.#n.views.find(n=>n.seat===e)?.view}#s(e){for((e<this.#e||e>this.#e+Z)&&this.#r(e);this.#e<e;this.#e++){let t=this.replay.ticks[this.#e].flatMap((n,s)=>n?.action_digest?[{m:0,seat:s,action:n.action}]:[]);this.#t=h("step",{wave_state:this.#t,actions:t}).wave_state}}#r(e){let t=e>0&&this.frames.state(e-1);if(t)[this.#e,this.#t]=[e-1,t];else if(e<this.#e){let{seed:n,map:s,max_turns:i,seat_options:o}=this.replay,a={seeds:[n],map:s,max_turns:i,seat_options:o};[this.#e,this.#t]=[0,h("worldgen",a).wave_state]}}};var ee=d/2,te=8,x=class{constructor(e,t,n){this.replay=e;this.frames=t;this.painter=n}replay;frames;painter;#e=0;#t=0;#n;findFailures(){this.#n??=new _(this.replay,new y(this.replay,this.frames))}next(){let e=this.replay.deltas.length;if(this.#e<=e){let i=this.#e;return this.#e+=d,this.#r(i,this.frames.range(i,i),[])}if(this.#t>e){let i=this.#n?.next(te);return i&&{...this.#r(e,[],[]),failures:i}}let t=this.#t,n=this.frames.range(t,Math.min(t+ee-1,e));this.#t+=n.length;let s=n.flatMap((i,o)=>this.#s(i,t+o));return this.#r(t,n,s)}#s(e,t){let n=(this.painter.happenings?.(e)??[]).map(i=>({...i,turn:t})),s=this.replay.ticks[t-1]?.filter(i=>i?.strike).length;return s?[{kind:"strike",turn:t-1,weight:s},...n]:n}#r(e,t,n){return{samples:t.map((i,o)=>({turn:e+o,measures:this.painter.measures?.(i)??{}})),markers:n,done:this.#t/(this.replay.deltas.length+1)}}};var ne=864e8,R=class{constructor(e){this.replay=e;this.#e=e.seats.map(()=>({turns:0,sumUs:0,slowestUs:0,slowestTick:0})),this.#t=e.seats.map(()=>[]),this.update()}replay;#e;#t;#n=[];#s=0;update(){for(;this.#s<this.replay.ticks.length;this.#s++){let e=this.#s;this.replay.ticks[e].some(Boolean)&&this.#n.push(e);for(let t=0;t<this.#e.length;t++)this.#a(t,e)}}totals(){return this.#e.some(({sumUs:e})=>e>0)?this.#e:void 0}at(e){let t=$(this.#n,e,n=>n)??-1;return this.#t.map((n,s)=>({timeUs:this.timeUs(s,t),strike:this.replay.ticks[t]?.[s]?.strike??null,bankUs:this.#i(s,e),limitUs:this.#o(s,t)}))}timeUs(e,t){let{settings:n,seats:s,ticks:i}=this.replay,o=i[t]?.[e]?.time_us;if(typeof o!="number"||t<(n?.opening_ticks??0))return;let a=s[e].forfeit_tick??Number.POSITIVE_INFINITY;return t<a||t===a&&o>0?o:void 0}get#r(){return(this.replay.settings?.time_bank_ms??0)*1e3}#o(e,t){let{settings:n,seats:s}=this.replay;if(!(s[e].human&&!n?.times_humans))return(n?.turn_ms??0)*1e3||this.#i(e,t-1)}#i(e,t){return $(this.#t[e],t,n=>n.tick)?.bankUs??this.#r}#a(e,t){this.#u(e,t);let n=this.timeUs(e,t);if(n===void 0)return;let s=this.#e[e];(!s.turns||n>s.slowestUs)&&(s.slowestUs=n,s.slowestTick=t),s.turns++,s.sumUs+=n}#u(e,t){let{settings:n,seats:s}=A(this.replay,t)??this.replay,i=this.replay.ticks[t][e],o=this.replay.seats[e].forfeit_tick??Number.POSITIVE_INFINITY;if(!n||t<(n.opening_ticks??0)||t>o)return;let a=this.#i(e,t),u=a;if(H(n)!==H(this.replay.settings))u=this.#r;else if(i&&(n.times_humans||!s[e]?.human)){let p=a-Math.max(0,(i.time_us??0)-n.turn_ms*1e3);u=p>0?Math.min(p+(n.increment_ms??0)*1e3,ne):0}u!==a&&this.#t[e].push({tick:t,bankUs:u})}};function H(r){return r?.turn_ms===0?`${r.time_bank_ms}+${r.increment_ms}`:""}function $(r,e,t){let[n,s]=[0,r.length];for(;n<s;){let i=n+s>>1;t(r[i])<=e?n=i+1:s=i}return r[n-1]}var l,b,U,k,g,T,D,W={async open(r,e){return l=await(e?L:P)(r),b=new v(l),U=new y(l,b),k=new R(l),b.around(0),Y()},extend(r){return B(l,r),k.update(),g=void 0,Y()},moment(r,e){let t=e===void 0?-1:re(e,r),n=e!==void 0&&l.ticks[t]?.[e],s=n?t:r,i=n?t:se(r),o=l.seats.map((c,f)=>n&&f!==e?void 0:l.private?.[f]?.notes?.[i]),[a]=b.around(r),u=k.at(r),p={turn:r,frame:a,frames:b.around(s),notes:o,notesTick:i,times:u};if(!n)return p;if(g?.seat!==e||g.tick!==t){let[c,f]=[U.of(e,t),k.timeUs(e,t)],F=j(l,U,e,t);g={seat:e,tick:t,view:c,record:n,timeUs:f,refusals:F}}return T?.findFailures(),{...p,eye:g}},survey(){T??=new x(l,b,S),g&&T.findFailures()}};function re(r,e){let t=Math.min(e,l.seats[r].forfeit_tick??e);return l.ticks.findLastIndex((n,s)=>s<=t&&n[r])}function se(r){return l.ticks.findLastIndex((e,t)=>t<=r&&e.some(Boolean))}function Y(){let{deltas:r,ticks:e,private:t,decoded:n,...s}=l,i=l.reason===void 0;return{...s,lastTurn:r.length,isLive:i,timeTotals:k.totals()}}function O(r){postMessage(r)}function z(r){return r instanceof m?r.message:`This replay cannot be shown (${r}).`}function J(r){clearTimeout(D),D=setTimeout(()=>{try{let e=T?.next();if(!e)return;O({findings:e}),J(0)}catch(e){T=void 0,O({problem:z(e)})}},r)}self.onmessage=async({data:{id:r,name:e,values:t}})=>{try{O({id:r,result:await Reflect.apply(W[e],W,t)})}catch(n){O({id:r,problem:z(n)})}J(10)};})();\n';var F=class{constructor(e,t){this.onProblem=t;let n=new Blob(["",De],{type:"text/javascript"}),s=URL.createObjectURL(n);this.#e=new Worker(s),this.#e.onmessage=({data:r})=>{if(!e.aborted){if("problem"in r)return t(r.problem);if("findings"in r)return this.onFindings(r.findings);this.#n.get(r.id)?.(r.result),this.#n.delete(r.id)}},this.#e.onerror=()=>t("This browser, or this page, cannot run the game."),e.addEventListener("abort",()=>{this.close(),URL.revokeObjectURL(s)})}onProblem;onFindings=()=>{};#e;#n=new Map;#t=0;call(e,...t){return new Promise(n=>{this.#n.set(++this.#t,n);try{this.#e.postMessage({id:this.#t,name:e,values:t})}catch{this.onProblem("Give the viewer a replay as a value, as JSON text or as a Blob.")}})}close(){this.#e.terminate()}};var ie=`/* Every rule is under the root's class. A host page sets the --leitai- variables. */
.leitai-viewer {
  --lv-background: var(--leitai-background, light-dark(#fff, #1b2028));
  --lv-text: var(--leitai-text, light-dark(#1b2028, #e7ebf0));
  --lv-muted: var(--leitai-muted, light-dark(#59636f, #9ba6b4));
  --lv-border: var(--leitai-border, light-dark(#d5dae1, #363e4a));
  --lv-accent: var(--leitai-accent, light-dark(#0b62b0, #6cb8f0));
  --lv-caution: light-dark(#9a6700, #e3b341);
  --lv-warning: light-dark(#b3360b, #ff9b7d);
  --lv-board: #12161c;
  box-sizing: border-box;
  contain: inline-size;
  container-type: inline-size;
  width: 100%;
  height: 100%;
  overflow: auto;
  color-scheme: light dark;
  color: var(--lv-text);
  background: var(--lv-background);
  font: 14px / 1.4 var(--leitai-font, system-ui, sans-serif);
  font-variant-numeric: tabular-nums;
  text-align: start;
  outline: none;

  &[data-theme="light"] {
    color-scheme: light;
  }
  &[data-theme="dark"] {
    color-scheme: dark;
  }
  :where(div, span, p, pre, button, select, input, canvas, details, summary, kbd),
  :where(table, caption, tr, th, td) {
    all: revert;
    box-sizing: border-box;
    min-width: 0;
  }
  :where([hidden]) {
    display: none;
  }
  :focus-visible {
    outline: 2px solid var(--lv-accent);
    outline-offset: -2px;
  }
  pre {
    margin: 0;
    font:
      12px / 1.4 ui-monospace,
      monospace;
    white-space: pre-wrap;
    word-break: break-all;
  }
  .lv-message {
    margin: 0;
    padding: 1.5em;
    overflow-wrap: anywhere;
  }

  .lv-main {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  /* With the side panel below, the board gives way so that the controls stay on the screen. */
  .lv-stage {
    height: 100%;
  }
  .lv-stage > .lv-main {
    height: auto;
    max-height: 100%;
  }
  .lv-side {
    display: flex;
    flex-direction: column;
    gap: 12px;
    padding: 12px;
    border-top: 1px solid var(--lv-border);
  }
  @container (min-width: 600px) {
    .lv-stage {
      display: grid;
      grid-template: minmax(0, 1fr) / minmax(0, 1fr) min(330px, 42%);
    }
    .lv-side {
      contain: size;
      overflow-y: auto;
      border-top: 0;
      border-left: 1px solid var(--lv-border);
    }
  }
  /* On a small screen, the chosen seat's turn comes before the graph and the times. */
  @media (max-width: 599px), (max-height: 599px) {
    .lv-side:has(.lv-action) > :is(.lv-graph, .lv-times, .lv-whatif) {
      order: 1;
    }
  }

  .lv-board {
    position: relative;
    flex: 1 1 auto;
    width: 100%;
    min-height: 0;
    max-height: calc(100dvh - 70px);
    color: #e7ebf0;
    background: var(--lv-board);
  }
  & > .lv-board {
    height: 100%;
    max-height: 100vh;
  }
  .lv-canvas,
  .lv-text {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
  .lv-text {
    padding: 12px;
    overflow: auto;
  }
  .lv-tip,
  .lv-help {
    position: absolute;
    left: 8px;
    max-width: calc(100% - 16px);
    max-height: calc(100% - 16px);
    padding: 4px 8px;
    border-radius: 4px;
    background: #000c;
    font-size: 12px;
    white-space: pre-wrap;
  }
  .lv-tip {
    top: 8px;
    pointer-events: none;
    &:empty {
      display: none;
    }
  }
  .lv-help {
    bottom: 8px;
    width: 46em;
    overflow: auto;
    background: #000e;
    & > .lv-button {
      position: sticky;
      top: 0;
      float: right;
      background: #333;
    }
  }
  .lv-key {
    display: flex;
  }
  .lv-part {
    margin-block: 8px;
  }
  kbd {
    flex: 0 0 6.5em;
    font: inherit;
    font-weight: 600;
  }

  .lv-strip {
    display: flex;
    flex: none;
    border-top: 1px solid #363e4a;
    color: #e7ebf0;
    background: var(--lv-board);
  }
  .lv-zoom {
    display: flex;
    flex: none;
    margin-left: 6px;
    border-left: 1px solid #363e4a;
  }
  .lv-timeline {
    position: relative;
    flex: 1;
    height: 30px;
  }
  .lv-forfeits .lv-button {
    position: absolute;
    top: 0;
    left: clamp(0px, 100% * (var(--turn) - var(--first)) / var(--turns) - 7px, 100% - 14px);
    width: 14px;
    min-width: 0;
    height: 14px;
    padding: 0;
    border: 1px solid #ff5c5c;
    border-radius: 3px;
    color: var(--lv-board);
    font-size: 12px;
    font-weight: 800;
    line-height: 1;
  }
  .lv-slider {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    appearance: none;
    background: none;
    cursor: pointer;
    &::-webkit-slider-thumb {
      width: 4px;
      height: 29px;
      appearance: none;
      background: #fff;
    }
    &::-moz-range-thumb {
      width: 4px;
      height: 29px;
      border: 0;
      border-radius: 0;
      background: #fff;
    }
  }
  .lv-controls {
    display: flex;
    align-items: center;
    padding: 4px;
  }
  .lv-clock {
    flex: 1;
    padding: 0 6px;
    color: var(--lv-muted);
    font-size: 13px;
    line-height: 1.1;
  }
  .lv-button,
  .lv-seat {
    border: 0;
    border-radius: 6px;
    color: inherit;
    background: none;
    font: inherit;
    &:is(button, select) {
      cursor: pointer;
    }
    &:is(button, select):hover {
      background: #8883;
    }
    &[aria-pressed="true"] {
      background: #8883;
      box-shadow: inset 0 0 0 1px var(--lv-accent);
    }
  }
  .lv-button {
    display: inline-grid;
    flex: none;
    place-items: center;
    min-width: 30px;
    height: 30px;
    padding: 0 6px;
  }
  option {
    color: var(--lv-text);
    background: var(--lv-background);
  }
  svg {
    width: 16px;
    height: 16px;
    fill: currentColor;
    fill-rule: evenodd;
  }

  .lv-seats {
    display: flex;
    flex-wrap: wrap;
  }
  .lv-seat {
    display: flex;
    align-items: center;
    gap: 0 6px;
    max-width: 100%;
    padding: 4px 6px;
    text-align: start;
  }
  .lv-name {
    max-width: 14em;
    overflow: hidden;
    font-weight: 600;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .lv-numbers,
  .lv-hint {
    margin: 0;
    color: var(--lv-muted);
    font-size: 12px;
  }
  .lv-result {
    color: var(--lv-accent);
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .lv-side .lv-seat {
    flex-wrap: wrap;
    width: 100%;
    .lv-numbers {
      margin-left: auto;
    }
  }
  .lv-swatch {
    display: inline-grid;
    flex: none;
    place-items: center;
    width: 18px;
    height: 18px;
    border-radius: 4px;
    background: var(--lv-board);
    & > * {
      width: 10px;
      height: 10px;
      background: currentColor;
    }
  }
  .lv-circle {
    border-radius: 50%;
  }
  .lv-diamond {
    transform: rotate(45deg) scale(0.9);
  }
  .lv-triangle {
    clip-path: polygon(50% 0, 100% 100%, 0 100%);
  }

  .lv-times {
    width: 100%;
    border-spacing: 0;
    font: inherit;
    font-size: 12px;
    white-space: nowrap;
    caption {
      text-align: start;
      white-space: normal;
    }
    .lv-heading {
      font-size: 14px;
    }
    th,
    td {
      padding: 1px 0 1px 6px;
      font-weight: normal;
      text-align: end;
    }
    th:first-child {
      width: 3em;
      padding-left: 0;
      text-align: start;
    }
    /* Fixed, so that the bars keep their length as the figures change. */
    td:nth-child(n + 3) {
      width: 4.2em;
    }
    [data-state="over"] {
      --lv-accent: var(--lv-caution);
    }
    [data-state="timeout"] {
      --lv-accent: var(--lv-warning);
    }
    :is([data-state="over"], [data-state="timeout"]) td:nth-child(3) {
      color: var(--lv-accent);
      font-weight: 600;
    }
  }
  .lv-who {
    display: flex;
    align-items: center;
    gap: 6px;
    color: var(--lv-muted);
  }
  .lv-bar {
    contain: strict;
    height: 12px;
    border-radius: 2px;
    background: var(--lv-border);
  }
  .lv-used {
    height: 100%;
    color: var(--lv-background);
    background: var(--lv-accent);
    font-size: 10px;
    line-height: 12px;
    text-align: center;
  }
  .lv-link {
    padding: 0;
    border: 0;
    color: inherit;
    background: none;
    font: inherit;
    &:enabled {
      text-decoration: underline dotted;
      cursor: pointer;
    }
  }

  .lv-graph {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 4px;
  }
  .lv-main > .lv-graph {
    flex: 1;
  }
  .lv-plot {
    position: relative;
    flex: 1 0 110px;
    overflow: hidden;
    border-radius: 6px;
    cursor: pointer;
  }
  .lv-tabs {
    font-size: 12px;
  }
  .lv-inspector,
  .lv-facts {
    display: grid;
    gap: 6px;
  }
  .lv-facts:empty {
    display: none;
  }
  .lv-action,
  .lv-refused,
  .lv-note > :last-child {
    flex: 1;
    max-height: min(14em, 35vh);
    overflow-y: auto;
  }
  .lv-heading {
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  .lv-fact,
  .lv-note {
    display: flex;
    gap: 8px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .lv-fact > .lv-hint {
    flex: 0 0 4.2em;
    line-height: 1.6;
  }
  .lv-forked {
    padding-left: 8px;
    border-left: 3px solid #5fd6a4;
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .lv-whatif {
    .lv-title {
      display: flex;
      align-items: center;
      justify-content: space-between;
      height: 30px;
    }
    .lv-button {
      color: var(--lv-accent);
      font-size: 12px;
      &[hidden] {
        display: none;
      }
    }
  }
  .lv-whatif .lv-command {
    margin-bottom: 4px;
    padding: 6px 8px;
    border-radius: 6px;
    background: #8882;
    overflow-wrap: anywhere;
    word-break: normal;
    user-select: all;
  }
  .lv-warning {
    color: var(--lv-warning);
  }
  summary {
    cursor: pointer;
  }
}
`;function se(i,e,t,n){if(!i?.append)throw new TypeError("Give the viewer an element to go into.");let s=new AbortController,r=c("style","",ie),a=c("div","",r,c("p","message","Loading\u2026"));a.className="leitai-viewer",a.dataset.tier=t.kind,(t.theme==="light"||t.theme==="dark")&&(a.dataset.theme=t.theme),i.append(a);let l=m=>{s.abort(),b(a,r,Object.assign(c("p","message",m),{role:"alert"})),a.dataset.tier="message"},o=new F(s.signal,l),d=new te(t.onHelp),u=o.call("open",e,t.kind==="map").then(m=>{let f=t.kind==="thumb",g=t.turn??(f?m.lastTurn:void 0),h={loops:t.kind==="tile",turnsPerSecond:S.turnsPerSecond??10},v=new ne(o,m,{...t,turn:g,...h},s.signal);b(a,r,...n({root:a,source:o,playback:v,help:d,life:s.signal}));let w;return v.on("moment",()=>{w!==(v.seat??null)&&(w=v.seat??null,t.onSeat?.(w))}),v.on("moment",()=>{let{turn:x,frame:M}=v.moment??{};a.dataset.turn===`${x}`||x===void 0||(a.dataset.turn=`${x}`,t.onTurn?.(x,M))}),f||t.kind==="map"?v.on("moment",()=>o.close()):(t.autoplay??h.loops)&&v.play(),v});u.catch(m=>l(`This replay cannot be shown (${m}).`));let p=m=>{u.then(m,()=>{})};return{ready:new Promise(m=>{p(f=>f.on("moment",()=>m(!0))),s.signal.addEventListener("abort",()=>m(!1)),s.signal.aborted&&m(!1)}),seek:m=>p(f=>f.seek(m)),play:()=>p(m=>m.play()),pause:()=>p(m=>m.step(0)),closeHelp:()=>d.toggle(!1),extend:m=>p(async f=>f.grow(await o.call("extend",m))),destroy(){s.abort(),a.remove()}}}function Ge({forks:i},e){return i?.find(t=>e<t.tick)}var Pt="\u2013";function Ke(i,e){let{settings:t}=i.outline;if(!(t?.turn_ms||t?.time_bank_ms))return;let n=!!t.time_bank_ms,s=c("tr","",J("seat","The seat's number"),Object.assign(J("this turn","The time of this turn, against the limit"),{colSpan:2}),n&&J("bank","What is left of the time bank after this turn"),J("mean","The mean time of a turn, over the whole match"),J("slowest","The slowest turn of the whole match")),r=i.outline.seats.map((l,o)=>Lt(i,o,e(o),n)),a=c("table","times",Ot(t),s,...r);return i.on("moment state",()=>{a.hidden=!i.outline.timeTotals}),a.hidden=!0,a}function Ot(i){let{turn_ms:e,time_bank_ms:t=0,increment_ms:n=0,meter:s}=i,r=c("span","heading",s?"Metered time":"Time");s&&(r.title="Counted from the instructions that each bot ran");let a=e?`limit ${e.toLocaleString("en")} a turn`:`time control ${t/1e3}+${n/1e3} s`;return c("caption","",r,c("span","hint",` in ms \xB7 ${a}`))}function J(i,e){return Object.assign(c("th","hint",i),{title:e,scope:"col"})}function Lt(i,e,t,n){let s=f=>c("td","",f),r=c("th","",c("span","who",I(e),`${e}`));Object.assign(r,{title:t,ariaLabel:t,scope:"row"});let a=c("div","used"),l=Object.assign(c("button","link"),{type:"button"}),[o,d,u]=[s(),s(),s()],p=s(c("div","bar",a)),m=c("tr","",r,p,o,n&&d,u,s(l));return i.on("moment",()=>{let{timeUs:f,strike:g,bankUs:h,limitUs:v}=i.moment.times[e],w=v?(f??0)/v:0;a.style.width=f===void 0?"0":`max(2px, ${Math.min(1,w)*100}%)`,m.dataset.state=g==="timeout"?"timeout":w>1?"over":"",b(a,g==="timeout"&&"timeout"),b(o,re(f)),b(d,re(h))}),i.on("moment state",()=>{let f=i.outline.timeTotals?.[e],g=f?.turns?f:void 0;b(u,re(g&&g.sumUs/g.turns));let h=re(g?.slowestUs);l.textContent!==h&&b(l,h),l.disabled=!g,l.title=g?`Go to tick ${g.slowestTick}`:"",l.onclick=()=>g&&i.step(g.slowestTick-i.turn)}),m}function re(i){return i===void 0?Pt:i>0&&i<5?"<0.01":i>0&&i<99950?(i/1e3).toFixed(i<9995?2:1):Math.round(i/1e3).toLocaleString("en")}var X=[.25,.5,1,2,4,8],_t=3,oe=class{constructor(e,t,n,s){this.state=e;this.input=t;this.answer=n;e.on("change",()=>this.#s());let r=()=>document.hidden&&this.pause();document.addEventListener("visibilitychange",r,{signal:s}),s.addEventListener("abort",()=>clearTimeout(this.#t))}state;input;answer;isRunning=!1;speed=1;#e=!1;#n=Number.NEGATIVE_INFINITY;#t;get hasBegun(){return Number.isFinite(this.#n)}get tickMs(){let[e,t]=[this.input.ticksPerSecond,this.state.start?.tickMs];return(e?1e3/e:t||1e3/_t)/this.speed}toggle(){this.isRunning=!this.isRunning,this.state.changed()}pause(){this.isRunning&&this.toggle()}step(){[this.isRunning,this.#e]=[!1,!0],this.state.changed()}setSpeed(e=this.speed){this.speed=e,this.state.changed()}#s(){if(clearTimeout(this.#t),this.state.isLive||(this.isRunning=this.#e=!1),!this.state.isToMove||!(this.#e||this.isRunning))return;let e=this.#e?0:this.#n+this.tickMs-performance.now();this.#t=setTimeout(()=>this.#i(),Math.max(0,e))}#i(){[this.#e,this.#n]=[!1,performance.now()],this.answer()||this.pause()}};var ae=60,Rt={arrowleft:[ae,0],arrowright:[-ae,0],arrowup:[0,ae],arrowdown:[0,-ae]};function We(i,e,t,n,s){function r(){let{pacer:l,camera:o,input:d}=e,u=l&&{" ":()=>l.toggle(),".":()=>l.step(),"[":()=>l.setSpeed(X.findLast(g=>g<l.speed)),"]":()=>l.setSpeed(X.find(g=>g>l.speed))},p=Object.entries(Rt).map(([g,h])=>[g,()=>o?.panBy(h)]),m=d?.home&&{...Object.fromEntries(p),"+":()=>o?.zoomBy(1.5),"=":()=>o?.zoomBy(1.5),"-":()=>o?.zoomBy(1/1.5)};return{...u,...m,escape:()=>e.tell(g=>g.cancel?.()),"?":n}}function a(l){let[o,d]=[l.target,l.key.toLowerCase()],u=i.contains(o)||o===document.body,p=o.matches("textarea, select")||i.querySelector("dialog[open]"),m=(l.ctrlKey||l.metaKey||l.altKey)&&!l.getModifierState("AltGraph");if(!u||p||m)return;let f=r(),g=Object.hasOwn(f,d);g&&l.preventDefault(),l.type!=="keyup"&&(l.repeat&&(!g||d===" ")?d==="enter"&&l.preventDefault():g?f[d]():t.pressKey(d)&&l.preventDefault())}document.addEventListener("keydown",a,{signal:s}),document.addEventListener("keyup",a,{signal:s})}var At=28,Ct=350,N=class{constructor(e){this.press=e}press;element=c("div","play-buttons");#e=[];#n=[];#t=!1;show(e){this.#e=e;let{children:t}=this.element;for(;t.length>e.length;)t[e.length].remove();for(let[n,{label:s,key:r,detail:a,title:l,draw:o,disabled:d,active:u}]of e.entries()){let p=t[n]??this.#s(n),m=JSON.stringify([s,r,a,l]);if(this.#n[n]!==m||!p.firstChild){let f=c("span","",s,a&&c("span","play-detail",a)),g=r&&r!==s&&c("span","play-key",r.toUpperCase());g&&(g.ariaHidden="true"),b(p,o&&be(o,At),f,g),Object.assign(p,{title:l??"",ariaKeyShortcuts:r??null}),this.#n[n]=m}p.ariaDisabled=d?"true":null,p.ariaPressed=u===void 0?null:String(u)}}pressKey(e){let t=this.#e.find(n=>n.key?.toLowerCase()===e&&!n.disabled);return t&&this.press(t),!!t}#s(e){let t=Object.assign(c("button","play-button"),{type:"button"}),n;return t.onclick=s=>{let r=this.#e[e],l=s.pointerType==="touch"?s.timeStamp-(n??0)<Ct:s.detail>1;r.disabled||l&&this.#t||(n=s.timeStamp,this.#t=this.press(r))},this.element.appendChild(t)}};function Ve(i,e,t){let{start:n,observation:s,askedAt:r,answeredAt:a}=i;if(!n||!i.isTimed)return;if(!s)return e===n.me?n.timeBankMs:void 0;let{bankMs:l,banksMs:o}=s;if(e===n.me){let u=Math.max(0,l-((a??t)-r));return a===void 0?u:u+(n.incrementMs??0)}if(o?.[e]===void 0)return;let d=a!==void 0&&n.players===2?t-a:0;return Math.max(0,o[e]-d)}function Ye(i){let e=Math.floor(i/1e3),t=i<1e4?`.${Math.floor(i/100)%10}`:"";return`${Math.floor(e/60)}:${String(e%60).padStart(2,"0")}${t}`}function Je(i,e){let t=new N(r=>(r.press(),!0));Object.assign(t.element,{role:"group",ariaLabel:"Legal moves"});let n=c("details","",c("summary","","Legal moves"),t.element);function s(){if(e&&!n.open)return;let r=i.legal?.length?i.legal:[void 0];t.show(r.map(a=>({label:typeof a=="string"&&a||(JSON.stringify(a)??"Pass"),disabled:!i.isToMove,active:i.action===a&&a!==void 0?!0:void 0,press:()=>i.act(a)})))}return n.ontoggle=s,{element:e?n:t.element,update:s}}function Xe(i){let e=c("textarea","play-json");Object.assign(e,{ariaLabel:"Your action, as JSON",rows:3,spellcheck:!1}),Object.assign(e,{placeholder:"Your action, as JSON. Empty does nothing."}),e.setAttribute("autocapitalize","off");let t=Object.assign(c("div","play-warning"),{role:"alert"});function n(){b(t);try{return i.act(e.value.trim()?JSON.parse(e.value):void 0)}catch(r){return b(t,`That is not JSON, so it was not sent: ${r.message}`),!1}}e.onkeydown=r=>{r.key!=="Enter"||r.shiftKey||(r.preventDefault(),r.repeat||n())};let s=new N(n);return{element:c("div","play-stack",e,t,s.element),update:()=>s.show([{label:"Send",disabled:!i.isToMove,press:n}])}}var qe={resigned:"resigned",out_of_time:"ran out of time",illegal_move:"made an illegal move",no_move:"made no move",abandoned:"was away for too long",exited:"stopped running",never_joined:"never started"},xe=i=>String(i).toLowerCase().replaceAll("_"," ");function Ze(i,e,t){let{start:n,end:s,observation:r}=i;return n&&s?Nt(s,n.me):i.problem?"Not connected":i.hasResigned?"You have resigned":n?t?t.isRunning?"Playing":"Paused":i.isToMove?"Your turn":n.players===2?`Waiting for ${e[1-n.me]}\u2026`:r?"Waiting for the others\u2026":"Waiting for your first turn\u2026":"Waiting for the match\u2026"}function Qe(i,e){return i.isLive?i.observation?e&&!e.hasBegun?"Paused. Give your orders, then press Space or the play button.":void 0:"The board appears with your first turn.":void 0}function et(i,e,t=[]){if(i.reason==="void")return"It has no result, and is nobody's loss.";let n=t.flatMap(({forfeit:r},a)=>{if(!r)return[];let l=Object.hasOwn(qe,r)&&qe[r];return`${e[a]} ${l||`forfeited: ${xe(r)}`}.`});return[...i.reason==="forfeit"&&n.length?[]:[`Ending: ${xe(i.reason)}.`],...n].join(`
`)}function tt({reason:i,order:e}){let t=JSON.stringify(e??void 0)?.slice(0,120);return`Refused (${xe(i)})${t?`: ${t}`:""}`}function Nt({ranks:i},e){if(!i.length)return"The match was cancelled";if(i.every(n=>n===i[e]))return"A draw";let t=i.filter(n=>n===i[e]).length>1;return i[e]===1?t?"You share first place":"You won":i.length===2?"You lost":`You rank ${i[e]} of ${i.length}`}var $t=1e4,zt=4e3,le=class{constructor(e,t,n,s=[]){this.state=e;this.surface=t;this.toolbar=n;this.labels=s;this.buttons=new N(o=>{let d=e.isToMove;return t.tell(()=>o.press()),this.update(),d&&!e.isToMove}),this.#c=c("div","play-stack",this.#i,this.buttons.element);let r=c("div","play-bar",this.#e,this.#n),a=[this.#s,this.#r.element,this.#c,this.#l],l=c("div","play-scrolling",...a);this.element=c("div","play-panel",r,this.#t,n.element,l)}state;surface;toolbar;labels;element;buttons;offers=[];records;#e=Object.assign(c("div","play-headline"),{role:"status"});#n=c("span","play-detail");#t=c("div","play-seats");#s=Object.assign(c("div","play-status"),{role:"status"});#i=c("div","play-status");#l=c("div","play-warning");#c;#r=new N(e=>(e.press(),!1));#o;#a;update(){let{state:e,surface:t}=this,{start:n,observation:s,end:r}=e,a=Array.from({length:n?.players??0},(l,o)=>String(this.labels[o]??`seat ${o}`));$(this.#e,Ze(e,a,t.pacer)),this.#e.dataset.toMove=String(e.isToMove),$(this.#n,s&&!r?`tick ${s.tick}`:""),$(this.#s,r?et(r,a,this.records):e.problem),this.#r.show(r||e.problem?this.offers:[]),this.#p(a),this.toolbar.update(),this.#c.hidden=!e.isLive,e.isLive&&s&&this.#d(),this.#u()}#u(){let{state:e,surface:t}=this,n=e.isLive?t.input:void 0,s=l=>{let o=e.refusals.filter(({at:d})=>e.isLive&&performance.now()-d<l);return new Set(o.map(d=>t.call(()=>n?.explain?.(d))??tt(d)))},r=(...l)=>l.filter(Boolean).join(`
`),a=t.call(()=>n?.notice?.())||Qe(e,t.pacer);$(t.toast,r(a,...s(zt))),$(this.#l,r(t.fault,...s(Number.POSITIVE_INFINITY)))}#d(){let{state:e,surface:t}=this,{input:n,pacer:s}=t;if(this.#o===void 0){let r=e.legal&&!s;this.#o=r?Je(e,!!n):!n&&Xe(e),this.#o&&this.#c.append(this.#o.element)}this.#o&&this.#o.update(),t.call(()=>{$(this.#i,n?.status?.()),this.buttons.show(n?.buttons?.()??[])})}#p(e){let{state:t}=this;this.#a=t.isLive?void 0:this.#a??performance.now(),this.#t.dataset.spare=String(!!this.surface.pacer&&t.isLive&&!t.isTimed),this.#t.childElementCount!==e.length&&b(this.#t,...e.map((n,s)=>Ht(n,s,s===t.start?.me)));for(let[n,s]of[...this.#t.children].entries()){let r=Ve(t,n,this.#a??performance.now()),a=s.lastElementChild,l=t.end?.scores[n];t.end?$(a,l===void 0?"":`score ${l}`):$(a,r===void 0?"":Ye(r)),a.dataset.low=String(!t.end&&r!==void 0&&r<$t)}}};function Ht(i,e,t){let n=c("span","play-name",t?`${i} (you)`:i);return c("div","play-seat",I(e),n,c("span","play-clock"))}function $(i,e=""){i.textContent!==e&&(i.textContent=e)}var nt=`/* A person's seat. It takes its colours from ../style.css. */
.leitai-viewer.lv-play {
  container-type: size;
  overflow: hidden;
  outline: none;

  [hidden][hidden] {
    display: none;
  }
  /* The panel's size is fixed, so that the board never moves under a finger. */
  .lv-play-layout {
    display: grid;
    grid-template: minmax(0, 1fr) 42% / minmax(0, 1fr);
    height: 100%;
  }
  @container (aspect-ratio > 1.1) {
    .lv-play-layout {
      grid-template: minmax(0, 1fr) / minmax(0, 1fr) clamp(290px, 30%, 360px);
    }
  }

  .lv-play-board {
    position: relative;
    color: #e7ebf0;
    background: var(--lv-board);
  }
  .lv-play-canvas,
  .lv-play-text {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
  .lv-play-canvas {
    touch-action: none;
    user-select: none;
    -webkit-touch-callout: none;
  }
  .lv-play-text {
    padding: 12px;
    overflow: auto;
  }
  .lv-play-tip {
    top: 8px;
    left: 8px;
    font-size: 12px;
    &.lv-play-low {
      top: auto;
      bottom: 8px;
    }
  }
  .lv-play-toast {
    bottom: 8px;
    left: 50%;
    width: max-content;
    color: #ffd98a;
    overflow-wrap: anywhere;
    translate: -50%;
  }
  .lv-play-tip,
  .lv-play-toast {
    position: absolute;
    max-width: calc(100% - 16px);
    padding: 4px 8px;
    border-radius: 4px;
    background: #000c;
    white-space: pre-wrap;
    pointer-events: none;
  }

  .lv-play-panel,
  .lv-play-scrolling,
  .lv-play-stack {
    display: flex;
    flex-direction: column;
    gap: 6px;
  }
  .lv-play-panel {
    min-height: 0;
    padding: 6px 10px;
  }
  .lv-play-scrolling {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }
  :is(.lv-play-tip, .lv-play-toast, .lv-play-status, .lv-play-warning, .lv-play-buttons):empty {
    display: none;
  }
  .lv-play-bar,
  .lv-play-pace,
  .lv-play-seat {
    display: flex;
    gap: 6px;
    align-items: center;
  }
  .lv-play-bar {
    justify-content: end;
  }
  .lv-play-pace,
  .lv-play-headline {
    flex: 1;
  }
  .lv-play-headline,
  .lv-play-name {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .lv-play-headline {
    font-size: 17px;
    font-weight: 600;
    &[data-to-move="true"] {
      color: var(--lv-accent);
    }
  }
  .lv-play-seats {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    gap: 2px 14px;
    max-height: 25%;
    overflow-y: auto;
  }
  .lv-play-clock {
    flex: none;
    font-weight: 600;
    &[data-low="true"] {
      color: var(--lv-warning);
    }
  }
  .lv-play-status,
  .lv-play-warning {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .lv-play-warning {
    color: var(--lv-warning);
    font-size: 12px;
  }

  .lv-play-buttons {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
  }
  .lv-play-button {
    display: inline-flex;
    gap: 6px;
    align-items: center;
    justify-content: center;
    min-width: 38px;
    max-width: 100%;
    min-height: 36px;
    padding: 2px 8px;
    border: 1px solid var(--lv-border);
    border-radius: 6px;
    color: inherit;
    background: #8881;
    font: inherit;
    line-height: 1.2;
    overflow-wrap: anywhere;
    cursor: pointer;
    touch-action: manipulation;
    & > * {
      pointer-events: none;
    }
    &:hover {
      background: #8883;
    }
    &[aria-disabled="true"] {
      opacity: 0.45;
      cursor: default;
    }
    &[aria-pressed="true"] {
      border-color: var(--lv-accent);
      background: #8883;
      box-shadow: inset 0 0 0 1px var(--lv-accent);
    }
  }
  .lv-play-bar .lv-play-button {
    flex: none;
    padding: 2px 6px;
    text-align: center;
    appearance: none;
  }
  .lv-play-detail,
  .lv-play-key {
    display: block;
    flex: none;
    color: var(--lv-muted);
    font-size: 11px;
  }
  .lv-play-key {
    padding: 0 3px;
    border: 1px solid var(--lv-border);
    border-radius: 3px;
  }
  @media (hover: none) {
    .lv-play-key {
      display: none;
    }
  }
  /* On a phone, the game's own buttons get all the room that there is. */
  @container (width < 500px) or (height < 500px) {
    .lv-play-scrolling {
      font-size: 12px;
    }
    .lv-play-seats[data-spare="true"] {
      display: none;
    }
  }
  .lv-play-scrolling .lv-play-stack > .lv-play-status {
    position: sticky;
    top: 0;
    z-index: 1;
    background: var(--lv-background);
  }
  summary {
    padding: 6px 0;
  }
  .lv-play-json {
    box-sizing: border-box;
    width: 100%;
    /* A phone zooms in on any smaller field. */
    font:
      16px ui-monospace,
      monospace;
    resize: vertical;
  }

  .lv-play-dialog {
    width: min(520px, 100% - 24px);
    max-width: none;
    max-height: calc(100% - 24px);
    padding: 0;
    border: 1px solid var(--lv-border);
    border-radius: 8px;
    color: inherit;
    background: var(--lv-background);
    &::backdrop {
      background: #0008;
    }
    & > .lv-play-stack {
      gap: 12px;
      padding: 14px;
    }
  }
  .lv-play-keys {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 2px 12px;
  }
}
`;function it(i,e,t,n){let s=i?.first??[],r=t?e?.[t]:void 0;if(!Array.isArray(r))return s;let l=(Array.isArray(n)?n:[]).filter((o,d)=>!s.some(u=>u.index===d));return[...s,...r.map(o=>({reason:o.reason,order:l[o.index]}))]}var jt="t tick gameMs me deadlineMs bankMs banksMs refused ext".split(" "),Bt=4,Ft=25,ce=class extends EventTarget{constructor(t){super();this.options=t}options;start;observation;view;action;askedAt=0;answeredAt;refusals=[];end;problem;hasResigned=!1;#e=0;get isLive(){return!!this.start&&!this.end&&!this.problem&&!this.hasResigned}get isToMove(){return this.isLive&&!!this.observation&&this.answeredAt===void 0}get isTimed(){return this.start?.turnMs===0&&!this.start.untimed}get legal(){let{legal:t}=this.view??{};return this.options.legalMoves!==!1&&Array.isArray(t)?t:void 0}on(t,n){this.addEventListener(t,n)}changed(){this.dispatchEvent(new Event("change"))}receive(t,n=0){let s=JSON.parse(t),r=performance.now()-n;s.t==="start"?this.#n(s):s.t==="obs"?this.#t(s,r):s.t==="end"?this.end=s:s.t==="resign"?this.hasResigned=!0:s.t==="act"&&s.tick===this.observation?.tick&&([this.action,this.answeredAt]=[s.actions,r]),this.changed()}act(t){let{legal:n,observation:s}=this;return!this.isToMove||!s||n?.length&&!n.some(r=>st(r,t))?!1:([this.action,this.answeredAt]=[t,performance.now()],this.#i({t:"act",tick:s.tick,actions:t}),this.changed(),!0)}resign(){this.isLive&&(this.hasResigned=!0,this.#i({t:"resign"}),this.changed())}#n(t){Object.assign(this,{start:t,problem:void 0,hasResigned:!1});let n=()=>this.#i({t:"ready"});!this.isTimed||this.observation||!document.hidden?n():document.addEventListener("visibilitychange",n,{once:!0})}#t(t,n){let{tick:s,deadlineMs:r,bankMs:a}=t,l=this.observation?.tick??-1,o=!r&&!a;s>l&&(this.#s(t,n),o&&(this.answeredAt=n)),s<l||o?this.#i({t:"act",tick:s}):s===l&&this.answeredAt!==void 0&&this.#i({t:"act",tick:s,actions:this.action})}#s(t,n){let s=Object.entries(t).filter(([l])=>!jt.includes(l));this.view="view"in t?t.view:Object.fromEntries(s);let r=it(t.refused,this.view,this.options.refusals,this.action);this.#e=r.length?0:this.#e+1;let a=this.#e<Ft?this.refusals:[];this.refusals=[...r.map(l=>({...l,at:n})),...a].slice(0,Bt),Object.assign(this,{observation:t,askedAt:n,action:void 0,answeredAt:void 0}),this.dispatchEvent(new Event("view"))}#i(t){this.options.send(JSON.stringify(t))}};function st(i,e){if(typeof i!="object"||typeof e!="object"||!i||!e)return i===e;let[t,n]=[i,e].map(s=>new Map(Object.entries(s)));return Array.isArray(i)!==Array.isArray(e)||t.size!==n.size?!1:[...t].every(([s,r])=>st(r,n.get(s)))}var ke={mouse:5,touch:12},Ut=500,Dt=350,de=(i,e)=>Math.hypot(i[0]-e[0],i[1]-e[1]),ue=({offsetX:i,offsetY:e})=>[i,e];function rt(i,e){let t=new Map,n,s,r;function a(o){n!==o||o.kind!=="click"||(o.kind="spent",e.click(o.from,{...o.gesture,secondary:!0}))}function l(o,d,u){let[,p]=[...t].find(([m])=>m!==o);e.zoom((de(u,p)||1)/(de(d,p)||1),p),e.pan([(u[0]-d[0])/2,(u[1]-d[1])/2])}i.onpointerdown=o=>{let[d,u]=[ue(o),o.pointerType==="touch"];if(i.setPointerCapture(o.pointerId),t.set(o.pointerId,d),n)return n.kind="spent",e.point();let p=s&&o.timeStamp-s.time<Dt,m=!!(u&&p&&s&&de(d,s.at)<2*ke.touch),f={secondary:o.button===2,shift:o.shiftKey,touch:u,double:m};n={from:d,gesture:f,kind:"click",button:o.button},u&&(r=setTimeout(a,Ut,n))},i.onmousedown=o=>{n&&!n.gesture.touch&&(n.gesture.double=o.detail>1),o.button===1&&o.preventDefault()},i.onpointermove=o=>{let[d,u]=[t.get(o.pointerId),ue(o)];if(!n||!d)return e.point(u);if(t.set(o.pointerId,u),t.size>1)return l(o.pointerId,d,u);let p=n.gesture.touch?ke.touch:ke.mouse;n.kind==="click"&&de(n.from,u)>p*(n.button?3:1)&&(n.kind=n.button?"pan":"drag"),n.kind==="pan"&&e.pan([u[0]-d[0],u[1]-d[1]]),n.kind==="drag"&&e.point(u,n.from)},i.onpointerup=o=>{let d=ue(o);n?.kind==="drag"&&e.drag(n.from,d,n.gesture),!(n?.kind!=="click"||n.button===1)&&(s={at:d,time:o.timeStamp},e.click(n.from,n.gesture))},i.onlostpointercapture=o=>{let d=t.get(o.pointerId);t.delete(o.pointerId),clearTimeout(r),t.size||(n=void 0),e.point(o.pointerType==="touch"?void 0:d)},i.onpointerleave=()=>n||e.point(),i.oncontextmenu=o=>o.preventDefault(),i.onwheel=o=>{o.preventDefault();let d=Math.max(-1,Math.min(1,o.deltaY/(o.deltaMode?3:100)));e.zoom(1.3**-d,ue(o))}}var Gt=200,pe=class{constructor(e,t,n){this.state=e;this.life=t;Object.assign(this.#e,{role:"img",ariaLabel:"The board"}),Object.assign(this.#n,{tabIndex:0,ariaLabel:"Your view"}),this.repaint=A(this.#e,t,()=>{this.call(()=>this.#f()),n()}),this.element.append(this.toast),e.on("view",()=>this.#o()),e.on("change",this.repaint),rt(this.#e,{click:(s,r)=>this.#p(s,r),drag:(s,r,a)=>this.#h(s,r,a),point:(s,r)=>{this.#l=r&&(this.#l??this.camera?.onBoard(r)),this.#i=s,this.repaint()},pan:s=>this.camera?.panBy(s),zoom:(s,r)=>this.input?.home&&this.camera?.zoomBy(s,r)})}state;life;element=c("div","play-board");toast=Object.assign(c("div","play-toast"),{role:"status"});input;camera;pacer;fault;repaint;#e=c("canvas","play-canvas");#n=c("pre","play-text");#t=c("div","play-tip");#s=!1;#i;#l;#c=!1;#r;call(e){try{return e()}catch(t){this.fault=`The game's painter failed: ${t}`;return}}tell(e){let{input:t}=this;t&&this.state.isLive&&this.call(()=>e(t)),this.repaint()}showLast(e,[t,...n]){this.#r={board:e,frame:t,earlier:n,progress:1,scale:1,side:this.state.start?.me},this.camera=S.draw&&new _(S.size?.(e)??[4,3],this.repaint),this.#d(),this.repaint()}#o(){this.#s||(this.#s=!0,this.call(()=>this.#a()),this.#d()),this.call(()=>this.input?.see?.(this.state.view))}#a(){let e=S.input?.(this.#u());if(!e)return;this.input=e,this.camera=new _(e.size,this.repaint),e.home&&(this.camera.zoom=Math.max(1,Math.max(...e.size)/e.home.span),this.camera.centre=e.home.at);let t=()=>!!this.call(()=>this.state.act(e.orders?.()));e.orders&&(this.pacer=new oe(this.state,e,t,this.life))}#u(){let{state:e}=this;return{start:e.start,get view(){return e.view},get tick(){return e.observation?.tick??0},get isToMove(){return e.isToMove},get action(){return e.action},act:t=>e.act(t),lookAt:t=>this.camera?.approach(t,1)}}#d(){b(this.element,...this.camera?[this.#e,this.#t]:[this.#n],this.toast)}#p(e,t){let n=this.#m(e);if(!n||t.double&&this.#c)return;let s=this.state.isToMove;this.tell(r=>r.click?.(n,t)),this.#c=s&&!this.state.isToMove}#h(e,t,n){let[s,r]=[this.#l??this.#m(e),this.camera?.onBoard(t)];this.#c=!1,s&&r&&this.tell(a=>a.drag?.(s,r,n))}#m(e){let{camera:t}=this,n=e&&t?.onBoard(e);return n?.every((s,r)=>s>=0&&s<(t?.size[r]??0))?n:void 0}#f(){let{camera:e,input:t,pacer:n,state:s}=this;if(!e){let g=O(this.#r?this.#r.frame:s.view);this.#n.textContent!==g&&(this.#n.textContent=g);return}if(!this.#e.clientWidth||!this.#e.clientHeight)return;let{pen:r,width:a,height:l}=L(this.#e);e.aim(r,[a,l]);let{scale:o}=e;if(this.#r){this.#t.textContent="",S.draw?.(r,{...this.#r,scale:o});return}let d=n?.isRunning?n.tickMs:Gt,u=Math.min(1,(performance.now()-s.askedAt)/d),p=this.#l,m=s.isLive?this.#m(this.#i):void 0,f=p&&this.#i?e.onBoard(this.#i):m;u<1&&this.repaint(),t?.draw(r,{scale:o,progress:u,pointer:f,dragFrom:p}),this.#t.textContent=m&&!p&&t?.describe?.(m)||"",this.#t.classList.toggle("lv-play-low",(this.#i?.[1]??l)<l/3)}};var Se={play:"M4 2l10 6-10 6z",pause:"M3 2h4v12H3zM9 2h4v12H9z",step:"M11 3h2v10h-2zM3 3v10l7-5z"},Kt=[["Space","play or pause; you can give orders while paused"],[".","play one tick"],["[ ]","slower or faster"]],Wt=[["Arrows","move over the board; or drag with the right button, or with two fingers"],["+ \u2212","zoom; or use the wheel, or pinch"]];function ot(i,e,t=()=>{}){let n=c("dialog","play-dialog"),s=()=>n.close();n.onclick=h=>h.target===n&&h.detail<2&&s();function r(h,...v){e.pacer?.pause(),b(n,c("div","play-stack",...v)).ariaLabel=h,n.showModal(),t(!0)}n.onclose=()=>t(n.open);function a(){let h=me("Yes, resign",()=>{});h.onclick=w=>{w.detail>1||(s(),i.resign())};let v=c("div","play-buttons",me("Play on",s),h);r("Resign",c("div","play-headline","Resign, and lose the match?"),v)}let l=()=>{let h=c("div","play-bar",c("div","play-headline","How to play"));h.append(me("Close",s)),r("Help",h,...Vt(i,e))},o=he(T("","",()=>e.pacer?.toggle())),d=he(T(P(Se.step),"Play one tick",()=>e.pacer?.step())),u=c("select","play-button",...X.map(h=>new Option(`${h}\xD7`,`${h}`)));u.ariaLabel="Speed",u.onchange=()=>{e.pacer?.setSpeed(Number(u.value)),u.blur()};let p=me("Resign",a),m=c("div","play-pace",o,d,u),f=c("div","play-bar",m,p,he(T("?","Help",l)),n);function g(){let{pacer:h}=e;if(m.hidden=!h||!i.isLive,p.hidden=!i.isLive,!i.isLive&&n.ariaLabel==="Resign"&&s(),!h)return;let v=h.isRunning?"Pause":"Play";o.title!==v&&(b(o,P(h.isRunning?Se.pause:Se.play)),Object.assign(o,{title:v,ariaLabel:v})),u.value!==`${h.speed}`&&(u.value=`${h.speed}`)}return{element:f,update:g,showHelp:l,close:s}}function Vt(i,{input:e,pacer:t}){let n=i.legal?"When it is your turn, choose one of the legal moves.":"When it is your turn, type your action as the game's rules describe it, and press Enter.",r=[...t?Kt:[],...e?.home?Wt:[],...e?.cancel?[["Esc","cancel"]]:[],["?","this help"]].flatMap(([l,o])=>[c("b","",l),c("span","",o)]);return[c("div","play-status",e?.help??n),c("div","play-keys",...r),e&&ee()]}function he(i){return Object.assign(i,{className:"lv-play-button"})}function me(i,e){return Object.assign(he(T(i,i,e)),{title:""})}var Yt=100;function Jt(i,e){if(!i?.append)throw new TypeError("Give the seat an element to go into.");let t=new AbortController,n=new ce(e),s=new pe(n,t.signal,()=>a.update()),r=ot(n,s,e.onHelp),a=new le(n,s,r,e.labels),l=c("div","play-layout",s.element,a.element),o=c("div","",c("style","",ie,nt),l);Object.assign(o,{className:"leitai-viewer lv-play",tabIndex:-1}),(e.theme==="light"||e.theme==="dark")&&(o.dataset.theme=e.theme),i.append(o),o.focus({preventScroll:!0}),We(o,s,a.buttons,r.showHelp,t.signal),a.update();let d=setInterval(()=>n.isLive&&a.update(),Yt);async function u(p){let m=new F(t.signal,w=>{s.fault=w,n.changed()}),{map:f,seats:g,lastTurn:h}=await m.call("open",p,!1),{frames:v}=await m.call("moment",h);m.close(),a.records=g,s.call(()=>s.showLast(f,v)),o.dataset.turn=`${h}`}return{receive:(p,m)=>n.receive(p,m),disconnect(p,m=[]){n.end||([n.problem,a.offers]=[p,m],n.changed())},finish(p,m=[]){a.offers=m,n.changed(),p&&u(p)},closeHelp:r.close,destroy(){clearInterval(d),t.abort(),o.remove()}}}var Xt=4;function ys(i,e,t={}){let n=t.tier??"stage";return se(i,e,{...t,kind:n},s=>{let{root:r,source:a,playback:l,help:o,life:d}=s,u=new K(l,d),p=at(l,t),m=U=>t.labels!==!1&&ve(l,p,U);if(n==="thumb")return[u.element];if(n==="tile")return[c("div","main",u.element,m(0))];let f=new Y(a);u.listen(()=>r.matches(":focus-within")),u.element.append(o.element);let{buttons:g,camera:h}=Ae(s,u,f),w=[c("div","strip",Fe(l,f,p,d),h),g];if(n==="player")return[c("div","main",u.element,...w,m(1))];let x=S.measures&&ge(l,f,d),M=[qt(l),...Ce(l,t.labels!==!1)],y=Ne(l,t.forkCommand),k=[Ke(l,p),Ie(l,f,p),y],E=[...M,m(Xt),x,...k],q=c("div","main",u.element,...w);return[c("div","stage",q,c("div","side",...E))]})}function ws(i,e,t={}){return se(i,e,{...t,kind:"graph"},({source:n,playback:s,life:r})=>{let a=t.labels!==!1&&ve(s,at(s,t),0);return[c("div","main",ge(s,new Y(n),r),a)]})}function xs(i,e,t={}){return se(i,e,{...t,kind:"map"},({playback:n,life:s})=>[new K(n,s).element])}function ks(i,e,t){if(!t?.map)throw new TypeError("drawFrame needs { map }: the replay's board.");let{pen:n,width:s,height:r}=L(i);if(!S.draw){Object.assign(n,{fillStyle:"#fff",font:"12px monospace"});for(let[l,o]of O(e).split(`
`).entries())n.fillText(o,8,16*l+16)}let a=new _(S.size?.(t.map)??[1,1]);n.save(),a.aim(n,[s,r]),S.draw?.(n,{board:t.map,frame:e,earlier:[],progress:1,scale:a.scale}),n.restore()}function at({outline:i},{labels:e}){return(t,n=Number.POSITIVE_INFINITY)=>{let s=Ge(i,n),r=Array.isArray(e)&&!s?e[t]:void 0,a=(s??i).seats[t]?.name;return String(r??(e!==!1&&a?a:`seat ${t}`))}}function qt(i){let e=c("div","heading");return i.on("moment state",()=>{let{game:t,map:n,reason:s,turns:r}=i.outline,a=i.moment?.turn===r&&`: ${String(s).replaceAll("_"," ")}`;b(e,`${t} on ${n.id}`,a)}),e}export{we as _engineScript,ks as drawFrame,ys as mount,ws as mountGraph,xs as mountMap,Jt as mountSeat};
